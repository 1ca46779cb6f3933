"""Scripts for record_release.py, each of which records one feature.

Text for people may change, so only exit codes, JSON, CSV and files are recorded.
"""

SHORT = """\
extends = "yakzee"
replace = ["tricks"]
bonus = false
throws = 2
tricks.pair = { groups = [2], exactly = true, points = "matching" }
tricks.run = { run = 4, points = 20 }
tricks.chance = { any = true, points = "sum" }
"""
HOUSE = """\
extends = "yakzee"
replace = ["tricks"]
rounds = 2
bonus = false
tricks.straight = { either = [{run = 4}, {run = [1, 3, 5]}], points = [20, 30], first_throw = 5 }
tricks.triple = { groups = [3], exactly = true, points = "sum", plus = 10 }
tricks.chance = { any = true, points = "sum" }
"""
FORCED = 'extends = "short.toml"\nfill = "in-order"\n'
LAST_MOVE_BOT = 'def choose(position):\n    return position["moves"][-1]["move"]\n'
FIRST_MOVE_BOT = LAST_MOVE_BOT.replace("-1", "0")
ROSTER = """\
[[bots]]
name = "Ann"
command = "first.py"
environment = { UNUSED = "1" }

[[bots]]
name = "house"
command = "greedy"
"""


def ask_json(session, *commands):
    for command in commands:
        session.ask(f"{command} --json")


def ask_exit_code(session, *commands, stdin=""):
    for command in commands:
        session.ask(command, stdin, keep_output=False)


def pad(session, _):
    ask_json(
        session,
        *("new Ann Bob -r yahtzee --seed 3", "score sixes 18", "score full-house --dice 33322"),
        *("score yahtzee 50", "score large-straight x", "score fours 20 --extra", "score fives 12"),
        *("score chance x", "roll", "score chance", "amend Ann sixes 24", "amend Ann sixes 7"),
        *("amend Bob full-house --to three-of-a-kind", "amend Bob chance --dice 66654"),
        *("amend Cy ones 1", "amend Ann ones 1", "amend Ann sixes", "player add Cy"),
        *("player add Cy", "score ones 3", "player rename Bob Robert", "player drop Ann"),
        *("player add bot:greedy", "undo 3", "redo", "redo 9", "moves", "undo 2"),
    )
    session.read("g.json")
    for question in ("log", "review", "odds"):
        session.ask_json_and_csv(question)
    ask_json(session, "auto --to-end", "amend Robert chance 5", "player rename Cy Di", "review")
    ask_json(session, "new Ann Bob --rounds 2 --seed 2 --force", "score x", "pass --dice 12346")
    ask_json(session, "score run 40", "auto --to-end", "amend Ann run x --round 1", "log")
    for rules in ("zazz", "zazz-combat"):
        ask_json(session, f"new Ann Bob -r {rules} --set target=60 --seed 2 --force", "score 20")
        ask_json(session, "score 1", "score 8", "score --dice '134 6 3 8 14'", "amend Ann 1 12")
        ask_json(session, "amend Bob 1 --dice '123 5 6 7 11'", "amend Ann sixes 3", "player add Cy")
        ask_json(session, "auto --to-end", "log", "review")


def goals(session, _):
    session.write("short.toml", SHORT)
    for question in (
        "hint --goal win --dice 66655 --rolls-left 1 --open chance --rival none --lead -29",
        "hint --goal win --dice 44566 --open yakzee,full-house --rival chance --lead -15",
        "hint --goal 40 --dice 23446 --open chance,run",
        "hint --goal win -r zazz-cards --dice '134 6 3 8 14' --card may-2 --totals 230,240",
        "odds --dice 23446 --open chance,run --rival yakzee,sixes --lead -20",
        "solve -r short.toml --goal 50",
        "solve -r short.toml --players 2",
        "solve -r short.toml --distribution",
        "solve -r zazz --players 2",
    ):
        session.ask_json_and_csv(question)
    ask_exit_code(session, "hint --goal never --dice 12345", "solve --goal win", "hint --perfect")
    for rules, bot in (("short.toml", "perfect"), ("yakzee", "winner"), ("zazz-combat", "winner")):
        ask_json(session, f"new Ann bot:{bot} -r {rules} --seed 9 --force", "auto", "roll")
        ask_json(session, "hint --goal win", "odds", "auto --bot greedy --to-end")
        session.ask_json_and_csv("review --goal win")
    ask_json(session, "new Ann Bob -r short.toml --seed 4 --force", "roll", "hint --perfect")
    session.ask("hint -f - -r short.toml --json", session.ask("moves --json"))
    ask_json(session, "hint --goal 45", "auto --bot random --to-end", "review --goal 45")
    ask_json(session, "review --goal win --perfect", "new A B C D --seed 4 --force", "roll")
    session.ask("odds -f - --json", session.ask("moves --json"))


def house_rules(session, _):
    for name, text in (("short", SHORT), ("house", HOUSE), ("forced", FORCED)):
        session.write(f"{name}.toml", text)
        session.ask_json_and_csv(f"rules {name}")
        ask_json(session, f"solve -r {name}", f"simulate -r {name} --games 500 --seed 2")
        ask_json(session, f"new Ann bot:random -r {name} --seed 8 --force", "roll", "hint", "odds")
        ask_json(session, "auto --to-end", "review")
    ask_json(session, "eval -r house --round 2 --first-throw 13566", "eval -r house 44412")
    ask_json(session, "hint -r house --round 2 --dice 13566", "new -r house --seed 1 --force")
    ask_json(session, "score straight --dice 12346 --first-throw", "score triple 5")
    ask_exit_code(session, "rules house --toml", "cache", "cache --json", "cache --csv", "cache no")
    ask_exit_code(session, "schema game", "schema position", "schema rules", "completion bash")


def maxi_yatzy(session, rules):
    """Leave out the coach, which takes over a minute to solve these rules."""
    session.ask_json_and_csv(f"rules {rules}")
    session.ask_json_and_csv(f"eval -r {rules} 223355")
    ask_json(session, f"new Ann bot:random -r {rules} --seed 5", "roll", "moves")
    ask_json(session, "auto --bot random --to-end", "log")


def history(session, _):
    games = ["Ann Bob", "Ann Bob", "Bob Ann bot:greedy", "Ann", "Ann Bob -r zazz"]
    for day, players in enumerate([*games, "Ann Bob -r zazz --set target=99"], 1):
        ask_exit_code(session, f"new {players} --seed {day} --force", "history add")
        ask_exit_code(session, "auto --bot greedy --to-end", f"history add --date 2026-03-0{day}")
    ask_exit_code(session, "history add g.json", "history add gone.json", "history add --date soon")
    for question in ("history", "history list --all", "stats", "stats --player ann -r yakzee"):
        session.ask_json_and_csv(question)
    ask_json(session, "history show 2", "history show 9", "stats g.json", "stats --player Eve")
    ask_json(session, "player rename Bob Rob", "amend Ann 1 12", "stats -r zazz")
    ask_exit_code(session, "history remove 1", "history remove 0")
    session.ask("history --csv")


def lessons(session, _):
    lines = "roll --dice 66612\nscore chance\nbest\ngo\nhint\nundo\nredo\namend Ann chance 9\n"
    ask_exit_code(session, "play Ann bot:greedy --tutor --seed 4", stdin=lines)
    session.read("g.json")
    ask_exit_code(
        session, "play --pad", stdin="player add Cy\nscore sixes 18\nscore run 7\nnothing\n"
    )
    session.read("g.json")
    ask_exit_code(session, "auto --bot random --to-end", "replay --at 17 --out again.json")
    session.read("again.json")
    ask_exit_code(session, "replay --at 0", "replay --at 3 --out again.json", "replay --goal win")
    ask_exit_code(session, "replay", stdin="next 3\nback\nmistake\ngo 9\nplay ninth.json\nend\n")
    session.read("ninth.json")
    ask_exit_code(session, "practice --seed 7 --count 2", "practice -r zazz", stdin="quit\n")


def league(session, _):
    for name, text in (
        *(("short.toml", SHORT), ("class.toml", ROSTER)),
        *(("first.py", FIRST_MOVE_BOT), ("last.py", LAST_MOVE_BOT)),
    ):
        session.write(name, text)
    options = "-r short.toml --seed 5 --jobs 1"
    for command in (
        f"run random --roster class.toml --games 10 --out t {options}",
        *("add t Cy=last.py --jobs 1", "add t Ann --jobs 1", "add t", "drop t random"),
        *("drop t nobody", "resume t --games 14 --jobs 1", "report t --losses --sample 5"),
        *("report t --anchor house", "game t 33"),
        f"run optimal random --games 2000 --sprt 0,50 --out s {options}",
        f"run winner optimal --games 6 --out w {options}",
    ):
        ask_json(session, f"tournament {command}")
    for name in "tsw":
        session.read(f"{name}/results.jsonl")
    session.ask("tournament report t --losses --csv")
    ask_json(session, "stats t --sample 3", "bot check first.py -r short.toml")
    ask_exit_code(session, "tournament report t --html t.html")
    session.write("first.py", LAST_MOVE_BOT)
    resume = "tournament resume t --games 16 --jobs 1"
    ask_json(session, resume, f"{resume} --allow-changes")


def library(session, _):
    ask_exit_code(session, "new Ann Bob --seed 2", "roll --dice 66612")
    position = session.ask("moves --json")
    thrown = "yakcli.new_game(['Ann', 'bot:greedy'], seed=7).apply('roll')"
    for expression in (
        "[yakcli.Hint._fields, yakcli.Roll._fields]",
        "[issubclass(getattr(yakcli, name), yakcli.YakError) "
        "for name in ('BadFile', 'BadInput', 'IllegalMove')]",
        f"[(game := {thrown}).player, game.dice, game.totals, game.over, game.winners]",
        f"[{thrown}.moves(), {thrown}.hint(), {thrown}.undo().to_dict()]",
        f"[{thrown}.apply('score chance').save('new.json'), yakcli.load('new.json').to_dict()]",
        "yakcli.new_game(rules='yatzy', settings=['rounds=2'], seed=1).to_dict()",
        "[yakcli.score_roll([2, 3, 4, 5, 6]), yakcli.score_roll('134 6 3 8 14', rules='zazz')]",
        "yakcli.score_roll('223355', settings=['dice=6'])",
        f"yakcli.hint({position!r})",
        f"yakcli.hint(json.loads({position!r}), goal='win', rules='yakzee', settings=[])",
        f"yakcli.hint({position.encode()!r}, goal=200)[:3]",
    ):
        session.python(f"import json, yakcli\nprint(json.dumps({expression}))")


SCRIPTS = {
    script.__name__.replace("_", "-"): script
    for script in (pad, goals, house_rules, maxi_yatzy, history, lessons, league, library)
}

"""Scripts for record_release.py, each of which records one feature.

Text for people may change, so only exit codes, JSON, CSV and files are recorded.
"""

from tests.tournament import test_flags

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
POKER = """\
family = "scorecard"
labels = ["9", "10", "J", "Q", "K", "A"]
suits = { black = [1, 3, 6], red = [2, 4, 5] }
throws = 2
tricks.pairs = { groups = [2, 2], same_suit = true, points = "matching", times = 2 }
tricks.flush = { any = true, same_suit = true, points = 35 }
"""
LOADED = """\
family = "scorecard"
dice = 3
faces = [1, 2, 3, 4, 5, 6, 6, 0]
bonus = { needs = [6, 12], points = [10, 25] }
tricks.sixes = { face = 6, points = "matching", column = "left" }
tricks.thirteen = { total = 13, points = 26 }
tricks.low = { total = { min = 1, max = 8 }, points = 20 }
"""
COMET = """\
extends = "zazz-cards"
target = 60
replace = ["cards.deck"]
order = ["d4", "comet", "d20"]
dice = { d6 = false, d8 = false, d12 = false, comet = { faces = [0, 0, 2, 5, 7, 7] } }
combos.straight = { run = 4, points = 30 }
cards.die_marked = 10
cards.effects.may-double = { times = 2 }
cards.effects.must-pay = { plus = -10 }
cards.effects.may-sink = { set = { d20 = 1 } }
cards.deck = { may-double = 2, must-pay = 2, may-sink = 2 }
"""
CLASS = """\
title = "Period 3"
anchor = "house"
bots = [
    { name = "Ann", command = "first.py" },
    { name = "Dee", command = "broken.py" },
    { name = "house", command = "greedy" },
]
"""
TOTALS = """\
Date,Game,Ann,bob,Table
03/04/2025,1,245,198,1
03/04/2025,2,180,231,1
10/04/2025,3,262,150,2
"""
CARDS = "Category,Ann,Bob\nPair,8,12\nRun,20,x\nChance,17,22\n"
WRITE_WORKBOOK = """\
import zipfile
cells = "".join(f"<c><v>{face}</v></c>" for face in (2, 2, 3, 3, 3))
with zipfile.ZipFile("rolls.xlsx", "w") as book:
    book.writestr("[Content_Types].xml", "<Types/>")
    for folder, name, target in ("", "", "xl/workbook.xml"), ("xl/", "workbook.xml", "sheet.xml"):
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
        kind += "worksheet" if name else "officeDocument"
        link = f'<Relationship Id="a" Type="{kind}" Target="{target}"/>'
        book.writestr(f"{folder}_rels/{name}.rels", f"<Relationships>{link}</Relationships>")
    sheets = '<sheets><sheet name="Rolls" sheetId="1" r:id="a"/></sheets>'
    book.writestr("xl/workbook.xml", f"<workbook>{sheets}</workbook>")
    rows = f"<sheetData><row>{cells}</row></sheetData>"
    book.writestr("xl/sheet.xml", f"<worksheet>{rows}</worksheet>")
"""
# These are tables rather than lists, so that a later version may add to them.
DESCRIBED = """\
import inspect, json, yakcli

def described(value):
    if inspect.isclass(value):
        names = [name for name in dir(value) if not name.startswith("_")]
        own = [name for name in names if not any(hasattr(b, name) for b in (Exception, tuple))]
        return {name: described(getattr(value, name)) for name in own}
    parameters = inspect.signature(value).parameters.values() if callable(value) else ()
    return {each.name: True for each in parameters if "VAR" not in each.kind.name}

"""
PUBLIC_NAMES = f"""{DESCRIBED}\
print(json.dumps({{name: described(getattr(yakcli, name)) for name in yakcli.__all__}}))
"""
# A result's fields are recorded as JSON keys, and its other attributes are not in the manual.
PUBLIC_CALLS = f"""{DESCRIBED}\
with_methods = "Game", "History", "Tournament"
values = {{name: getattr(yakcli, name) for name in yakcli.__all__}}
print(json.dumps({{
    name: described(value) if name in with_methods or inspect.isfunction(value) else True
    for name, value in values.items()
}}))
"""
ONE_GAME_ENV = """\
import gymnasium, json
env = gymnasium.make("yakcli.envs:yakcli/Scorecard-v0", rules="loaded.toml", render_mode="ansi")
inner, is_over = env.unwrapped, False
observation, info = env.reset(seed=7)
steps = [[observation.tolist(), inner.game_seed, inner.action_masks().tolist(), bool(env.render())]]
while not is_over:
    values = inner.action_values()
    steps.append(values[info["action_mask"] == 1].tolist())
    observation, reward, is_over, is_cut, info = env.step(values.round(6).argmax())
    steps.append([observation.tolist(), reward, is_over, is_cut, info["action_mask"].tolist()])
_, info = env.reset()
_, reward, is_over, _, info = env.step(info["action_mask"].argmin())
print(json.dumps([steps, inner.game_seed, reward, is_over, bool(info["illegal_action"])]))
"""
VECTOR_ENV = """\
import gymnasium, json
from yakcli.envs import ScorecardEnv, ScorecardVectorEnv
options = {"rules": "short.toml", "settings": ["rounds=2"], "round": 2}
env = gymnasium.make_vec("yakcli.envs:yakcli/Scorecard-v0", 2, **options)
env.reset(seed=3)
steps = [isinstance(env, ScorecardVectorEnv), issubclass(ScorecardEnv, gymnasium.Env)]
for _ in range(8):
    observations, rewards, are_over, _, info = env.step(env.action_values().round(6).argmax(axis=1))
    steps.append([each.tolist() for each in (observations, rewards, are_over)])
print(json.dumps([steps, [int(seed) for seed in env.game_seeds], env.action_masks().tolist()]))
"""
ENCODING = """\
import json, yakcli
from yakcli.envs import Encoding
encoding = Encoding("yakzee")
position = yakcli.new_game(seed=1).apply("roll").position()
observation, mask = encoding.observe(position)
parts = {name: [part.start, part.stop] for name, part in encoding.parts.items()}
moves = [encoding.move(position, action) for action in mask.nonzero()[0]]
print(json.dumps([observation.tolist(), mask.tolist(), encoding.high.tolist(), parts, moves]))
"""
PICKLED_ENVS = """\
import gymnasium, json, numpy, pickle
from yakcli.envs import Encoding
env = gymnasium.make_vec("yakcli.envs:yakcli/Scorecard-v0", 2, rules="short.toml")
env.reset(seed=3)
env = pickle.loads(pickle.dumps(env))
stepped = env.step(env.action_masks().argmax(axis=1))[0].tolist()
reset, info = env.reset(seed=[5, None], options={"reset_mask": numpy.array([True, False])})
high = pickle.loads(pickle.dumps(Encoding("short.toml"))).high
print(json.dumps([stepped, reset.tolist(), info["action_mask"].tolist(), high.tolist()]))
"""
YAMS = """\
extends = "short.toml"
tricks.pair = { title = "Paire", aliases = ["Deux pareils"] }
tricks.run.title = "Petite suite à 4"
"""
SPIELE = """\
Kniffel 2025;;;
Datum;Anna;Jürgen;Sieger
3. Mai 2025;164;173;Jürgen
7. Okt. 2025;242;193;Anna
Summe;406;366;
"""
WRITE_SHEETS = """\
import openpyxl, pathlib
book = openpyxl.Workbook()
for name, day in ("Winter", "2024-01-10"), ("Summer", "2024-07-04"):
    sheet = book.create_sheet(name)
    sheet.append(["Date", "Ann", "Bob"])
    sheet.append([day, 201, 188])
book.save("club.xlsx")
pathlib.Path("polish.csv").write_bytes("Date,Michał,Ann\\n2023-05-06,190,170\\n".encode("cp1250"))
pathlib.Path("rolls.csv").write_bytes("who,dice\\nMichał,22333\\n".encode("cp1250"))
"""
READ_EXPORT = """\
import csv, json
with open("totals.csv", encoding="utf-8-sig", newline="") as file:
    print(json.dumps(list(csv.DictReader(file))))
"""
# A version is only ever compared, so its value is left out.
SERVED_GAME = """\
import contextlib, http.client, json, os, subprocess, sys, urllib.parse

def ask(path, body=None, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with contextlib.closing(http.client.HTTPConnection(link.netloc, timeout=60)) as connection:
        data = json.dumps(body) if body else None
        connection.request("POST" if body else "GET", link.path + path, data, headers)
        response = connection.getresponse()
        answer = json.load(response)
    varying = answer.keys() & {"version", "token", "error"}
    answers.append([response.status, answer | dict.fromkeys(varying, True)])
    return answer

command = "serve Ann Bob bot:greedy -r short --seed 1 --host 127.0.0.1 --port 0 --json"
with subprocess.Popen(
    [sys.executable, "-m", "yakcli", *command.split()],
    stdout=subprocess.PIPE,
    env=os.environ | {"YAK_TABLES": "tables"},
) as server:
    try:
        links = json.loads(server.stdout.readline())
        link, answers = urllib.parse.urlsplit(links["url"]), [dict.fromkeys(links, True)]
        ann, bob, *_ = [
            ask("/seats", {"name": name}).get("token") for name in ("Ann", "Bob", "Ann", "Eve")
        ]
        first = ask("/state", token=ann)["version"]
        for move, token in ("roll", None), ("roll", bob), ("roll --dice 66666", ann), ("roll", ann):
            ask("/moves", {"move": move, "version": first}, token)
        ask("/moves", {"move": "roll", "version": first}, ann)
        ask("/moves", {"move": 1}, ann)
        ask("/state", token="nobody")
        state = ask(f"/state?after={first}")
        for move, token in ("score chance", ann), ("roll", bob), ("score chance", bob):
            state = ask("/moves", {"move": move, "version": state["version"]}, token)
        ask("0/state")
    finally:
        server.kill()
print(json.dumps(answers))
"""


def ask_json(session, *commands):
    for command in commands:
        session.ask(f"{command} --json")


def ask_exit_code(session, *commands, stdin=""):
    for command in commands:
        session.ask(command, stdin, keep_output=False)


def ask_library(session, *expressions):
    for expression in expressions:
        session.python(f"import json, yakcli\nprint(json.dumps({expression}))")


def keys_of(expression):
    """Return an expression for only the keys of a table whose values differ from run to run."""
    return f"dict.fromkeys({expression}, True)"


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
    ask_library(
        session,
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
    )


def new_games(session, _):
    for rules, roll in (("crag", "445"), ("kismet", "11661")):
        session.ask_json_and_csv(f"rules {rules}")
        session.ask_json_and_csv(f"eval -r {rules} {roll}")
        ask_exit_code(session, f"new Ann bot:greedy -r {rules} --seed 5 --force")
        ask_json(session, "roll", "moves", "hint", "auto --to-end")
    for catalogue in ("rules", "bot list"):
        session.ask_json_and_csv(catalogue)
    session.write("crag.toml", SHORT)  # A user's own file comes before the bundled one.
    ask_json(session, "rules crag")


def own_dice(session, _):
    for name, text, roll in (
        *(("poker", POKER, "A,A,9,9,10"), ("loaded", LOADED, "660")),
        ("comet", COMET, "'234 5 14'"),
    ):
        session.write(f"{name}.toml", text)
        session.ask_json_and_csv(f"eval -r {name} {roll}")
        ask_json(session, f"rules {name}", f"solve -r {name}")
        ask_exit_code(session, f"new Ann bot:random -r {name} --seed 8 --force")
        ask_json(session, f"roll --dice {roll}", "moves", "hint --all", "odds", "auto --to-end")
        session.ask_json_and_csv("log")
        session.ask_json_and_csv("review --all")
    ask_json(session, "review --goal win", "hint -r comet --dice '234 0 14' --card may-sink")
    ask_json(session, "new -r comet --seed 1 --force", "roll", "moves")  # It draws a card.
    ask_json(session, "eval -r loaded 007", "rules poker --set suits.red=[1]")
    session.python(WRITE_WORKBOOK)
    session.ask_json_and_csv("eval -i rolls.xlsx")


def screens(session, _):
    ask_exit_code(session, "new Ann Bob -r zazz --set target=30 --seed 4")
    ask_exit_code(session, "play --as Ann --no-animation", stdin="score 20\nquit\n")
    ask_exit_code(session, "play --as Bob --as Ann", stdin="score 8\nscore 12\n")
    ask_exit_code(session, "play --as Eve", "undo")
    session.read("g.json")


def balance(session, _):
    session.write("loaded.toml", LOADED)
    session.write("comet.toml", COMET)
    options = "--games 1000 --seed 1 --jobs 1"
    session.ask_json_and_csv(f"balance -r comet --players 3 {options}")
    varied = f"balance --rules zazz --set finish=round --vary target=20,30 {options}"
    session.ask_json_and_csv(varied)
    ask_json(session, f"balance -r loaded -r comet --players 1 {options}")
    ask_exit_code(session, f"{varied} --plot b.svg", "balance --players 0", "schema balance")
    ask_library(
        session,
        "yakcli.balance(rules='loaded', players=2, games=1000, seed=1, jobs=1).to_dict()",
    )


def write_class(session):
    session.write("short.toml", SHORT)
    session.write("class.toml", CLASS)
    session.write("first.py", FIRST_MOVE_BOT)
    session.write("broken.py", "raise SystemExit(1)\n")


def measuring_bots(session, _):
    write_class(session)
    options = "--games 12 --seed 2 --jobs 1 --timeout 20 --startup 20"
    session.ask_json_and_csv(f"simulate --bot Ann=first.py --bot greedy -r short {options}")
    ask_json(session, f"simulate --bot random --bot optimal -r zazz-cards {options}")
    ask_json(session, "bot check first.py --games 2 -r short")
    ask_exit_code(session, "bot check --roster class.toml --games 2 -r short --json")
    ask_exit_code(session, "bot new mine.js", "bot new mine.mjs", "bot new mine.c")
    checked = "(checked := yakcli.check_bot(roster='class.toml', games=2, rules='short'))"
    first_move = "lambda position: position['moves'][0]['move']"
    ask_library(
        session,
        f"[{keys_of(f'{checked}.to_dict()')}, checked.ok, checked.bots[0].to_dict(), "
        "[[bot.name, bot.ok, bot.cause] for bot in checked.bots]]",
        f"yakcli.simulate({first_move}, rules='short', games=12, seed=2, jobs=1).mean",
    )


def class_league(session, _):
    write_class(session)
    run = "tournament run random --roster class.toml -r short --games 4 --seed 5 --jobs 1 --out t"
    ask_json(session, run, f"{run} --skip-broken", "tournament report t --losses --sample 3")
    session.ask("tournament report t --losses --sample 3 --csv")
    session.write("broken.py", LAST_MOVE_BOT)
    ask_json(session, "tournament add t --roster class.toml --skip-broken --jobs 1")
    session.read("t/results.jsonl")
    ask_exit_code(session, "tournament add t late=optimal --reseed --jobs 1")
    ask_exit_code(session, "tournament resume t --games 6 --reseed --jobs 1")
    report = "(report := yakcli.Tournament('t').report())"
    ask_library(session, f"[len({report}.seeds), report.seeds[0], report.games]")
    # A bot that starts, and then gives an illegal answer.
    session.write("illegal.py", 'def choose(position):\n    return "dance"\n')
    knockout = "optimal illegal.py random --pairing knockout -r short --games 2 --seed 5 --jobs 1"
    ask_json(session, f"tournament run {knockout} --out k")


def imports(session, _):
    for name, text in (("short.toml", SHORT), ("totals.csv", TOTALS), ("cards.csv", CARDS)):
        session.write(name, text)
    totals = "history import totals.csv --rules short --set rounds=2 --ignore Table"
    ask_json(session, totals, f"{totals} --date-order mdy --dry-run", f"{totals} --date-order dmy")
    ask_json(session, "history import cards.csv -r short", "history import gone.csv")
    ask_exit_code(session, "new Ann Bob -r short --seed 1", "auto --bot random --to-end")
    ask_exit_code(session, "history add --date 2025-05-01", "history rename bob Bob")
    ask_exit_code(session, "history rename Eve Ann", "history remove 2", "history --since soon")
    ask_json(session, f"{totals} --date-order dmy", "history show 1", "history --since today")
    for question in ("history --boxes", "history list --until 2025-04-03", "stats --all"):
        session.ask_json_and_csv(question)
    ask_json(session, "stats --since 2025-04-10 --until 2025-04-10")


def whole_library(session, _):
    session.write("short.toml", SHORT)
    session.write("cards.csv", CARDS)
    session.python(PUBLIC_NAMES)
    start = "yakcli.new_game(['Ann', 'Bob'], rules='short', seed=7, rounds=1)"
    thrown, finished = f"{start}.apply('roll')", f"{start}.auto('random', to_end=True)"
    history, league = "yakcli.History('club')", "yakcli.Tournament('t')"
    entry = keys_of("contents.tables[0].to_dict()")
    ask_library(
        session,
        f"[{thrown}.position(), [entry.to_dict() for entry in {thrown}.undo().redo().log()]]",
        f"[(hints := {thrown}.hint(goal=40)), bool(hints.why), hints.exact]",
        f"(game := {thrown}).apply(yakcli.hint(game)[0]).to_dict()",
        "yakcli.hint(dice=[6, 6, 6, 1, 2], rolls_left=1, open='run', rules='short')[:3]",
        "yakcli.score_roll('22222', rules={'extends': 'short'}, round=1, first_throw=True)",
        f"[yakcli.odds({thrown}).to_dict(), yakcli.review({finished}).to_dict()]",
        f"yakcli.review({finished}, goal='win').to_dict()",
        "[yakcli.solve(rules='short', **options).to_dict() for options in "
        "({'distribution': True}, {'goal': 50, 'curves': True}, {'players': 2})]",
        "yakcli.simulate('greedy', rules='short', games=10, seed=1, jobs=1).to_dict()",
        f"[{history}.add({finished}, date='2026-03-14').to_dict(), "
        f"{history}.import_('cards.csv', rules='short').to_dict()]",
        f"[{history}.rename('Bob', 'Rob'), {history}.list(boxes=True).to_dict()]",
        f"[{history}.show(1).to_dict(), {history}.show(2).totals]",
        f"yakcli.stats({history}, player='Rob').to_dict()",
        f"[bool({history}.remove(1)), len({history}.list().games)]",
        "yakcli.Tournament.run('t', ['optimal', 'greedy'], games=2, seed=1, rules='short', jobs=1)"
        ".to_dict()",
        f"{league}.add(['random'], jobs=1).resume(games=4, jobs=1).drop(['greedy']).report().games",
        f"{league}.game(1).totals",
        "[yakcli.list_rules()[0].to_dict(), yakcli.list_bots()[0].to_dict()]",
        "[(rules := yakcli.describe_rules('short')).keys, bool(rules.explanation), "
        "bool(yakcli.rules_toml('short')), hasattr(yakcli.cache(), 'removed')]",
        f"[{keys_of('(contents := yakcli.cache()).to_dict()')}, {entry}]",
        "[yakcli.schema('balance')['$schema'], issubclass(yakcli.SystemFailure, yakcli.YakError), "
        "issubclass(yakcli.YakWarning, Warning)]",
    )


def environments(session, _):
    session.write("short.toml", SHORT)
    session.write("loaded.toml", LOADED)
    for code in (ONE_GAME_ENV, VECTOR_ENV, ENCODING):
        session.python(code)


def titles(session, _):
    session.write("short.toml", SHORT)
    session.write("yams.toml", YAMS)
    ask_json(session, "rules kniffel", "rules yams")
    session.ask_json_and_csv("eval -r kniffel 22333")
    ask_exit_code(session, "new Anna -r kniffel --seed 1", "score Kniffel 50")
    ask_json(session, "score fuenfer --dice 55555")
    ask_exit_code(session, "score 'Große Straße' 40", "amend Anna 'grosse strasse' x")
    ask_json(session, "log")
    ask_exit_code(session, "new -r yatzy --seed 1 --force", "score Kåk 19", "score 'tva par' 18")
    ask_json(session, "log", "new Ann bot:easy -r yams --seed 1 --force", "score 'deux pareils' 8")
    ask_exit_code(session, "rules yams --set tricks.chance.title=Paire")
    for rules in ("kniffel", "zazz", "yams --set rounds=2", "nonsense", "yams --json"):
        ask_exit_code(session, f"rules {rules} --html cards.html")
    ask_exit_code(session, "rules --html cards.html", "rules yams --html nowhere/cards.html")


def ask_import(session, *arguments):
    """Record imports from Python, with only the number of their sentences."""
    for each in arguments:
        ask_library(
            session,
            f"(result := yakcli.History().import_({each}).to_dict())"
            " | {'changed': len(result['changed']),"
            " 'files': [file | {'notes': len(file['notes'])} for file in result['files']]}",
        )


def unclear_sheets(session, _):
    session.write("short.toml", SHORT)
    session.write("spiele.csv", SPIELE)
    session.write("results.csv", "Game,Player,Result,Total\n1,Ann,1,245\n1,Bob,2,198\n")
    session.write("boxes.csv", "Game,Player,Pair,Run,Chance,Total\n1,Ann,8,20,17,45\n")
    session.write("error.csv", "Date,Ann,Bob\n2025-01-01,#N/A,200\n")
    session.python(WRITE_SHEETS)
    ask_import(session, "'spiele.csv', rules='kniffel'")
    roles = "--column Game=game --column 2=player --column Total=total --ignore Result"
    for arguments in ("results.csv", "results.csv --column Total=nonsense", "error.csv"):
        ask_exit_code(session, f"history import {arguments}")
    ask_exit_code(session, "history import club.xlsx --sheet Spring")
    ask_exit_code(session, "history import polish.csv --encoding nonsense")
    ask_exit_code(session, "history import club.xlsx --sheet Summer")
    for arguments in (f"results.csv {roles}", "boxes.csv -r short", "polish.csv --encoding cp1250"):
        ask_json(session, f"history import {arguments}")
    ask_import(
        session,
        "'club.xlsx', sheets=['Winter']",
        "'polish.csv', encoding='windows-1250', dry_run=True",
        "'results.csv', columns={1: 'game', 'Player': 'player', 4: 'total'}, ignore=['Result']",
    )
    ask_json(session, "history --boxes", "history --since 2024 --until 2024-06")
    ask_json(session, "history --since '4. Mai 2025'", "eval -i rolls.csv --encoding windows-1250")


def corrected_sheets(session, _):
    again = "history import spiele.csv -r kniffel"
    session.write("spiele.csv", SPIELE)
    ask_exit_code(session, again)
    session.write("spiele.csv", SPIELE.replace("164", "184"))
    ask_exit_code(session, again, f"{again} --replace --add", f"{again} --add", again)
    session.ask("history --csv")
    ask_exit_code(session, f"{again} --replace", "history --csv --out totals.csv")
    session.python(READ_EXPORT)
    session.write("spiele.csv", SPIELE.replace("242", "222"))
    options = "'spiele.csv', rules='kniffel'"
    ask_import(session, f"{options}, dry_run=True", f"{options}, replace=True")
    session.write("spiele.csv", SPIELE)
    ask_import(session, f"{options}, add=True")
    rows = "".join(
        f"2024-01-0{day},{150 + day * 37 % 90},{160 + day * 23 % 50}\n" for day in range(1, 8)
    )
    session.write("week.csv", f"Date,Ann,Bob\n{rows}")
    ask_exit_code(session, "history import week.csv", "history remove 1 3-4", "history remove 2-99")
    ask_json(session, "history import week.csv")
    ask_exit_code(session, "history remove --imported spiele.csv", "history remove --imported gone")
    session.ask("history --csv")
    history = "yakcli.History()"
    ask_library(
        session, f"[len({history}.remove_all([1])), len({history}.remove_imported('week.csv'))]"
    )


def new_comparisons(session, _):
    session.write("short.toml", SHORT)
    options = "--seed 1 --jobs 1"
    for rules in ("yakzee", "zazz-cards"):
        ask_json(session, f"simulate --bot easy -r {rules} --games 20 {options}")
    session.ask_json_and_csv(f"simulate --bot easy --bot greedy -r short --games 20 {options}")
    session.ask_json_and_csv("bot list")
    session.ask_json_and_csv("odds -r zazz --totals 180,200")
    varied = f"balance -r zazz --set target=30 --vary players=2,3 --games 1000 {options}"
    session.ask_json_and_csv(varied)
    ask_exit_code(session, f"{varied} --players 2")


def fair_league(session, _):
    """One bot answers with a hint, and one with a move's dict."""
    session.write("two.toml", test_flags.RULES)
    session.write("cheat.py", test_flags.CHEAT)
    session.write("hinted.py", test_flags.HINTED.replace(".move", ""))
    session.write("first.py", FIRST_MOVE_BOT.replace('["move"]', ""))
    run = "tournament run --jobs 1 --timeout 60 --startup 60"
    ask_exit_code(session, f"{run} greedy random -r two.toml --games 100 --seed 1 --out leaked")
    seeds = "sorted({game.seed for game in yakcli.Tournament('leaked').games()})"
    session.python(f"import pathlib, yakcli\npathlib.Path('seeds.json').write_text(str({seeds}))")
    ask_json(session, f"{run} cheat.py first.py -r two.toml --games 100 --seed 1 --out lucky")
    ask_json(session, f"{run} hinted.py easy --games 8 --seed 1 --out hinted")
    for name in ("lucky", "hinted"):
        session.ask(f"tournament report {name} --csv")
    ask_exit_code(session, f"{run} greedy easy -r two.toml --games 4 --out unseeded")
    ask_library(
        session,
        "[game.to_dict() for game in yakcli.Tournament('hinted').games()]",
        "[(report := yakcli.Tournament('unseeded').report()).seed, report.seeds, report.games]",
    )


def typed_library(session, _):
    session.write("short.toml", SHORT)
    session.python(PUBLIC_CALLS)
    finished = "yakcli.new_game(['Ann', 'Bob'], rules='short', seed=7).auto('easy', to_end=True)"
    options = "rules='short', games=10, seed=1, jobs=1"
    ask_library(
        session,
        "issubclass(yakcli.BadInput, ValueError)",
        "yakcli.new_game(rules='short', settings={'throws': 1, 'rounds': 2}, seed=1).to_dict()",
        "[isinstance(result := yakcli.balance(rules='zazz', vary={'target': [20, 30]}, players=2, "
        "games=1000, seed=1, jobs=1), yakcli.Comparison), "
        "[variant.to_dict()['set'] for variant in result.variants]]",
        f"[isinstance(result := yakcli.simulate('easy', {options}), yakcli.SoloSimulation), "
        f"result.mean, yakcli.simulate('easy', 'greedy', {options}).mean]",
        f"[isinstance(result := yakcli.stats([{finished}]), yakcli.Stats), result.to_dict()]",
    )
    session.python(PICKLED_ENVS)


def serving(session, _):
    session.write("short.toml", SHORT)
    session.python(SERVED_GAME)
    session.read("g.json")


def zazz_strategies(session, _):
    """Record the limits of the MAY cards, which are exact, without the words around them."""
    ask_library(
        session,
        *(
            f"[(result := yakcli.strategy(rules={rules!r})).mean, result.standard_error, "
            "result.expected, {card.card: card.below for card in result.cards}]"
            for rules in ("zazz", "zazz-cards", "zazz-combat")
        ),
        keys_of("yakcli.strategy(rules='zazz-cards').cards[0].to_dict()"),
    )
    for options in ("--json", "--csv", "--html s.html"):
        ask_exit_code(session, f"strategy -r zazz-cards {options}")


def strategies(session, _):
    """Record no line, par or mean, since a later release may find a better strategy."""
    for options in (
        *("--lines 25", "--lines -1", "--set sides=13", "--set sides=20 --set dice=8"),
        *("--html nowhere/s.html", "--html s.html --json", "-r nonsense"),
        *(f"-r crag --lines 3 {form}" for form in ("--json", "--csv", "--html s.html")),
    ):
        ask_exit_code(session, f"strategy {options}")
    ask_exit_code(session, "new Ann -r crag --seed 1", "auto --bot random --to-end", "history add")
    strategy = "(result := yakcli.strategy(rules='crag', settings={}, lines=3))"
    thrown = "yakcli.new_game(rules='crag', seed=1).apply('roll')"
    ask_library(
        session,
        f"[{keys_of(f'{strategy}.to_dict()')}, result.rules, result.expected, "
        f"{keys_of('result.par')}, {keys_of('result.holds[0].to_dict()')}, "
        f"{keys_of('result.costliest[0].to_dict()')}]",
        f"len({thrown}.apply({strategy}.choose({thrown}.position())).log())",
        keys_of("yakcli.stats(player='Ann').to_dict()['players'][0]['broken_line']"),
    )


_SINCE_1_1 = pad, goals, house_rules, maxi_yatzy, history, lessons, league, library
_SINCE_1_2 = (
    *(new_games, own_dice, screens, balance, measuring_bots, class_league, imports),
    *(whole_library, environments),
)
_SINCE_2_0 = (
    *(titles, unclear_sheets, corrected_sheets, new_comparisons, fair_league, typed_library),
    *(serving, zazz_strategies, strategies),
)
SCRIPTS = {
    script.__name__.replace("_", "-"): script for script in (*_SINCE_1_1, *_SINCE_1_2, *_SINCE_2_0)
}

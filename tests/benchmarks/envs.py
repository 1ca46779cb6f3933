"""The vector environment against OpenSpiel's `yacht`, which the bench extra installs.

Both sides play Yacht from Python on one core. A step is one decision, with its observation, its
mask and the throw that follows. The decisions are random ones that were recorded beforehand, so
neither side pays for a policy. Our steps that only start a new game are not counted.

OpenSpiel leaves the dice to its caller, who has to pick one of a chance node's actions. They are
equally likely, so this picks from `legal_actions()`, which is several times as fast as the usual
`chance_outcomes()`. The last ratio spares OpenSpiel even that, by handing it recorded dice.
"""

import random
import sys
import time

from tests.benchmarks.timing import Cost, medians, process

ID = "yakcli.envs:yakcli/Scorecard-v0"
GAMES = 4096
STEP_FOR_LONG = f"""
import sys, gymnasium
env = gymnasium.make_vec("{ID}", {GAMES}, rules="yacht")
_, info = env.reset(seed=1)
for _ in range(int(sys.argv[1])):
    *_, info = env.step(info["action_mask"].argmax(axis=1))
"""


def our_step():
    """Return a task whose cost is the time of one game's step."""
    import gymnasium
    import numpy as np

    env, generator = gymnasium.make_vec(ID, GAMES, rules="yacht"), np.random.default_rng(1)
    (_, info), script, steps = env.reset(seed=1), [], 0
    is_over = np.zeros(GAMES, bool)
    for _ in range(300):
        masks = info["action_mask"]
        script.append((generator.random(masks.shape) + masks).argmax(axis=1))
        steps += GAMES - is_over.sum()
        _, _, is_over, _, info = env.step(script[-1])

    def task():
        env.reset(seed=1)
        started = time.process_time()
        for actions in script:
            env.step(actions)
        return Cost((time.process_time() - started) / steps)

    return task


def peer_steps():
    """Return two such tasks for OpenSpiel: one that picks its dice, and one that is given them."""
    import pyspiel

    game, generator, scripts = pyspiel.load_game("yacht"), random.Random(1), []
    for _ in range(60):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(generator.choice(state.legal_actions()))
        scripts.append(state.history())

    def task(picks_dice):
        started, steps = time.process_time(), 0
        for script in scripts:
            state = game.new_initial_state()
            for action in script:
                if not state.is_chance_node():
                    state.observation_tensor()
                    state.legal_actions_mask()
                    steps += 1
                elif picks_dice:  # The recorded dice are still played, so that the script fits.
                    generator.choice(state.legal_actions())
                state.apply_action(action)
        return Cost((time.process_time() - started) / steps)

    return lambda: task(picks_dice=True), lambda: task(picks_dice=False)


def envs():
    # A child's peak memory starts from this process's, so this comes before the large imports.
    tasks = (process(sys.executable, "-c", STEP_FOR_LONG, steps) for steps in ("1000", "20000"))
    few, many = medians(1, *tasks)
    memory = f"{few.megabytes:.0f} MB; {many.megabytes:.0f} MB"
    yield "1,000 steps of 4,096 games, and 20,000", "the same memory", memory
    ours, peer, spared = medians(9, our_step(), *peer_steps())
    for work, target, other in [
        ("`step` of 4,096 games: our steps a second to OpenSpiel's", "at least 500", peer),
        ("The same, if OpenSpiel is handed its dice", "", spared),
    ]:
        rates = f"{1 / ours.seconds:,.0f} to {1 / other.seconds:,.0f}"
        yield work, target, f"{other.seconds / ours.seconds:.0f} ({rates})"

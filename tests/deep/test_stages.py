"""The worlds as DQN meets them."""

import gymnasium
import numpy as np
import pytest
import torch

import tdlab
from tdlab.deep.actor import Actor
from tdlab.deep.stage import Moves, Setting
from tdlab.problem import prepare
from tdlab.worlds.catch import Catch
from tests.helpers import assert_close, learner_for, spec


def moves_of(request, steps):
    """Each seed's and lane's moves, made by the traced step."""
    learner, rows = learner_for(request), []
    for _ in range(steps):
        learner.advance(1)
        rows.append(learner.method.trainer.actor.stage.rows.cpu().clone())
    return Moves.of(torch.stack(rows).double())


def test_cart_pole_matches_gymnasium_step_for_step(device):
    request = spec("CartPole-v1", "dqn", epsilon=1, device=device, seeds=3, max_episode_steps=30)
    moves, env = moves_of(request, 300), gymnasium.make("CartPole-v1").unwrapped
    for lane in np.ndindex(3, 2):
        length = 0
        for time in range(300):
            before, after, action, *outcome = (column[(time, *lane)].numpy() for column in moves)
            if length:
                assert_close(before, moves.after[(time - 1, *lane)].numpy(), 0)
            else:
                assert np.abs(before).max() <= 0.05
            env.reset()
            env.state, length = before, length + 1
            seen, reward, terminated, _, _ = env.step(int(action))
            assert_close(after, seen, 1e-6)
            assert outcome == [reward, terminated, length == 30 and not terminated]
            length = 0 if any(outcome[1:]) else length
    assert moves.terminated.any()
    assert moves.truncated.any()


@pytest.mark.parametrize("env", ["maze-4x3", "CliffWalkingSlippery-v1", "Taxi-v4"])
def test_a_finite_world_is_sampled_from_its_table(env, device):
    problem, copies = prepare(spec(env, "dqn")), 10_000
    actor = Actor(problem, Setting(range(copies), 1, 100, 1, torch.device(device)))
    actor.start()
    world, stage = problem.world, actor.stage
    starts = np.bincount(stage.observation.flatten().long().cpu(), minlength=world.shape[0])
    assert_close(starts / copies, world.start, 0.003)
    state = int(world.start.argmax())
    for action in range(world.shape[1]):
        stage.observation.fill_(state)
        stage.moves.action.fill_(action)
        stage.luck.copy_(actor.luck(range(action, action + 1))[0])
        stage.step()
        seen = (
            torch.stack([stage.moves.after[..., 0], *stage.moves[3:5]], dim=-1)[:, 0].cpu().numpy()
        )
        pair, probability, *outcome = world.outcomes
        table = np.stack(outcome, axis=1).astype(np.float32)
        for row in np.unique(seen, axis=0):
            chance = probability[
                (pair == state * world.shape[1] + action) & (table == row).all(axis=1)
            ]
            assert chance.size
            assert_close((seen == row).all(axis=1).mean(), chance.sum(), 0.02)


@pytest.mark.parametrize("draw", [0, 1 - 2**-24])
def test_the_least_and_the_greatest_draw_lead_where_the_action_can(draw, device):
    problem = prepare(spec("FrozenLake8x8-v1", "dqn"))
    pair, _, next_state, *_ = problem.world.outcomes
    pairs = torch.arange(256.0)
    stage = Actor(problem, Setting(range(256), 1, 100, 1, torch.device(device))).stage
    stage.observation[:, 0, 0], stage.moves.action[:, 0] = pairs // 4, pairs % 4
    stage.luck.fill_(draw)
    stage._move()
    found = zip(range(256), stage.moves.after[:, 0, 0].tolist(), strict=True)
    assert set(found) <= set(zip(pair.tolist(), next_state.tolist(), strict=True))


def test_a_hosted_world_keeps_the_real_last_observation(device):
    moves = moves_of(spec("MountainCar-v0", "dqn", device=device, max_episode_steps=5), 12)
    env = gymnasium.make("MountainCar-v0").unwrapped
    assert moves.truncated[:, 0, 0].tolist() == [0, 0, 0, 0, 1] * 2 + [0, 0]
    for before, after, action in zip(
        *(column[:, 0, 0].numpy() for column in moves[:3]), strict=True
    ):
        env.state = before
        assert_close(after, env.step(int(action))[0], 1e-6)
    assert moves.before[5, 0, 0, 1] == 0
    assert moves.before[5, 0, 0, 0] != moves.before[0, 0, 0, 0]


@pytest.mark.parametrize("time_limit", [1, 4, 100])
def test_frames_are_stored_once_and_stack_up_right(time_limit, device):
    request = spec("catch", "dqn", buffer_size=20, max_episode_steps=time_limit, device=device)
    learner = learner_for(request)
    stage, twin, stacks = learner.method.trainer.actor.stage, Catch(), []
    for _ in range(75):
        if not stage.copies[0].actions:
            twin.__dict__ |= stage.copies[0].env.__dict__
            stack = [twin._screen()] * 4
        learner.advance(1)
        following = [*stack[1:], twin.step(int(stage.moves.action[0, 0]))[0]]
        stacks.append((stack, following))
        stack = following
    remembered = Moves.of(learner.method.trainer.buffer.transpose(0, 1))
    for step in range(55, 75):
        for observations, expected in zip(remembered[:2], stacks[step], strict=True):
            np.testing.assert_equal(
                stage.frames(observations)[0, step % 20, :, 0].cpu().numpy(), np.array(expected)
            )
    assert stage.history()["frames"].shape[1] <= 20 * (1 + 1 / min(time_limit, 9)) + 17


def test_catch_can_always_be_won_and_is_lost_by_standing_still():
    def play(seed, moves):
        env = Catch()
        env.reset(seed=seed)
        return [env.step(move)[:2] for move in moves][-1]

    rewards = []
    for seed in range(100):
        screen, reward = play(seed, [1] * 9)
        offset = int(np.clip(screen[-1].argmax(), 1, 8)) - 5
        rewards.append(reward)
        assert play(seed, [1 + np.sign(offset)] * abs(offset) + [1] * (9 - abs(offset)))[1] == 1
    assert np.mean(rewards) < 0


class Corridor(gymnasium.Env):
    """Its spaces start at other numbers than 0, and its observation is a tuple."""

    action_space = gymnasium.spaces.Discrete(2, start=5)
    observation_space = gymnasium.spaces.Tuple([gymnasium.spaces.Discrete(4, start=-1)])

    def reset(self, *, seed=None, options=None):
        self.place = -1
        return (self.place,), {}

    def step(self, action):
        self.place = max(-1, self.place + {5: -1, 6: 1}[action])
        return (self.place,), float(self.place == 2), self.place == 2, False, {}


@pytest.mark.parametrize("env", [Corridor, Corridor()], ids=["class", "instance"])
def test_your_own_environment_is_learned(env):
    result = tdlab.run(
        spec(env, "dqn", gamma=0.5, steps=3000, target_interval=50, max_episode_steps=20)
    )
    assert result.actions == ["5", "6"]
    assert_close(
        [result.curve(name)[0, -1] for name in ("obtained", "predicted")], [0.25] * 2, 0.02
    )


class Screen(Corridor):
    render_mode = "rgb_array"

    def __init__(self, shape):
        self.observation_space = gymnasium.spaces.Box(0, 255, shape, np.uint8)

    def reset(self, *, seed=None, options=None):
        return self.observation_space.high, {}

    def step(self, action):
        return self.observation_space.low, 0, True, False, {}

    def render(self):
        raise RuntimeError("There is no display.")


@pytest.mark.parametrize(
    ("shape", "first_layer"),
    [
        ((9, 8, 3), (16, 12, 3, 3)),
        ((3, 9, 8), (16, 12, 3, 3)),
        ((9, 8), (16, 4, 3, 3)),
        ((2, 2), (128, 4)),
    ],
)
def test_images_are_recognised_and_a_broken_renderer_does_no_harm(shape, first_layer):
    result = tdlab.run(spec(Screen(shape), "dqn", steps=10))
    assert result.status == "finished"
    assert result.weights["0.weight"].shape[1:] == first_layer


def test_a_registered_id_brings_its_time_limit_and_continuous_actions_are_refused():
    assert tdlab.run(spec("Blackjack-v1", "dqn", steps=20)).status == "finished"
    gymnasium.register("Corridor-v0", Corridor, max_episode_steps=7)
    assert tdlab.run(spec("Corridor-v0", "dqn", steps=20)).spec["max_episode_steps"] == 7
    with pytest.raises(tdlab.SpecError, match="Discrete"):
        tdlab.run(spec("Pendulum-v1", "dqn"))

"""Every bound on what a user may ask for. `docs/limits.md` lists them."""

BODY = 8 * 2**20
SOCKET_MESSAGE = 16_384
NESTING = 32
GRID_SIDE = 256
OUTCOMES = 5_000_000
MDP_STATES = 5000
TEXT_LINES = 100_000
# A frame gives a state's greedy actions as the bits of one JavaScript number.
ACTIONS = 52
INTERVENTIONS = 10_000
# Changes times states, since each change builds its world again.
CHANGED_STATES = 20_000_000
LOOKAHEAD = 100_000
PLANNING_STEPS = 10_000
REWARD = 1e9
SEEDS = 10_000
# JavaScript holds whole numbers exactly only below 2^53.
FIRST_SEED = 2**53 - SEEDS
EPISODE_STEPS = 10_000_000
STEPS = 10**11
BUFFER = 5_000_000
MINIBATCH = 8192
HIDDEN_UNITS = 8192
WEIGHTS = 2_000_000
TILINGS = 256
ACTIVE_FEATURES = 20_000
# The features that are not 0, over all the states of a finite world.
FEATURE_ENTRIES = 10_000_000
# These two count all of a run's seeds together.
EPISODES = 100_000_000
TABLE_ENTRIES = 100_000_000
# A sweep holds EPISODES in all. A case is one variant at one value of each axis.
CASE_EPISODES = 20_000_000
SWEEP_SEEDS = 1_000_000
SWEEP_BYTES = 32_000_000
CASES = 2500
VARIANTS = 8
AXES = 3
# What a run keeps of its past: snapshots to replay from, and a network's frames.
TIMELINE_BYTES = 63_500_000
FRAME_BYTES = 30_000_000
MARKS = 1000
# The owner's runs that are on a worker, and the values of one seed of each.
OPEN_RUNS = 2000
OPEN_VALUES = 30_000_000
LESSON_BYTES = 1_000_000
IMAGE_BYTES = 2_000_000
SLIDER_POSITIONS = 64
# For the owner, and as many again for guests.
SOCKETS = 2000
# These hold for every guest.
GUEST_RUNS = 24
GUEST_SWEEPS = 4
GUEST_SOCKETS = 24
GUEST_REQUESTS = 100
GUEST_WAIT = 15
ALL_GUESTS_RUNS = 2000
ALL_GUESTS_SWEEPS = 500
ALL_GUESTS_VALUES = 20_000_000
ALL_GUESTS_REQUESTS = 300
# These hold unless a guest's link allows large work.
GUEST_BODY = 500_000
GUEST_TABLE = 40_000
GUEST_VALUES = 400_000
GUEST_EPISODES = 1_000_000
GUEST_SWEEP_EPISODES = 2_000_000
GUEST_SWEEP_STEPS = 500_000_000

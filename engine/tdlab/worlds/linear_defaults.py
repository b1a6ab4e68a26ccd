"""The defaults of methods with features in simulated worlds. A benchmark checks that they learn."""

from tdlab.worlds.defaults import Defaults

# Every step costs 1, so weights of 0 are optimistic, and that is all the exploring they need.
MOUNTAIN_CAR = Defaults(gamma=1, episodes=1000, epsilon=0, policy="random")
ACROBOT = Defaults(gamma=1, episodes=300, epsilon=0, policy="random")
CART_POLE = Defaults(gamma=0.99, episodes=500, epsilon=0.05, policy="random")
OTHER = Defaults(steps=200_000, policy="random")

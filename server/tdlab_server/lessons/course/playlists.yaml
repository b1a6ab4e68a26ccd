short-guide:
  title: A short guide to TD
  summary: Follows Rostam-Afschar's lecture in Mannheim.
  lessons: [backups, td, q-update, step-sizes, mc-against-td]

td-to-dqn:
  title: From TD to DQN
  summary: Follows Boedecker and Diehl's lecture in Freiburg.
  lessons:
    [planning, backups, returns, td, v-to-q, exploration, on-and-off-policy, q-update,
     generalisation, gradient-methods, why-semi, replay, target-networks, pixels, ablation]

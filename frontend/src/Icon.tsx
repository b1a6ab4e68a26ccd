const PATHS = {
  play: "M4 2.5v11L13.5 8z",
  pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  step: "M2.5 3v10L10 8zM11.5 3h2v10h-2z",
  episode: "M0.5 3.5v9L6.5 8zM7 3.5v9L13 8zM13.5 3.5h2v9h-2z",
  back: "M13.5 3v10L6 8zM2.5 3h2v10h-2z",
  restart: "M8 2a6 6 0 1 1-5.8 7.5h2.1A4 4 0 1 0 5.2 5.2L7 7H2V2l1.8 1.8A6 6 0 0 1 8 2z",
  fork: "M1 7h4l4-4.5h2V0.5l4.5 3L11 6.5v-2H9.9L6.8 8l3.1 3.5H11v-2l4.5 3L11 15.5v-2H9L5 9H1z",
  eye: "M8 3c3.5 0 6.3 2.3 7.5 5C14.3 10.7 11.5 13 8 13S1.7 10.7 0.5 8C1.7 5.3 4.5 3 8 3zM8 5a3 3 0 1 0 0 6a3 3 0 1 0 0-6z",
  close: "M3.4 2L8 6.6L12.6 2L14 3.4L9.4 8l4.6 4.6L12.6 14L8 9.4L3.4 14L2 12.6L6.6 8L2 3.4z",
  arrow: "M8 1l6 7h-4v7H6V8H2z",
  dice: "M4 1.5h8A2.5 2.5 0 0 1 14.5 4v8a2.5 2.5 0 0 1-2.5 2.5H4A2.5 2.5 0 0 1 1.5 12V4A2.5 2.5 0 0 1 4 1.5zM4 4v2h2V4zM7 7v2h2V7zM10 10v2h2v-2z",
  present: "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
  share: "M8 0.5L12 5H9v6H7V5H4zM1.5 8h2v5h9V8h2v7h-13z",
  people:
    "M5.5 2a2.7 2.7 0 1 1 0 5.4a2.7 2.7 0 0 1 0-5.4zM0.3 14a5.2 5.2 0 0 1 10.4 0zM12 3.6a2.1 2.1 0 1 1 0 4.2a2.1 2.1 0 0 1 0-4.2zM12.2 14a6.6 6.6 0 0 0-1.7-4.5A4 4 0 0 1 16 14z",
  theme: "M8 1a7 7 0 1 1 0 14A7 7 0 0 1 8 1zM8 2.5a5.5 5.5 0 0 0 0 11z",
};

export type IconName = keyof typeof PATHS;

/** `turns` are quarter turns clockwise. */
export const Icon = ({ name, turns = 0 }: { name: IconName; turns?: number }) => (
  <svg class="icon" viewBox="0 0 16 16" style={{ rotate: `${90 * turns}deg` }} aria-hidden="true">
    <path d={PATHS[name]} fill-rule="evenodd" />
  </svg>
);

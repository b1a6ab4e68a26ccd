const PATHS = {
  play: "M4 2.5v11L13.5 8z",
  pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  step: "M2.5 3v10L10 8zM11.5 3h2v10h-2z",
  episode: "M0.5 3.5v9L6.5 8zM7 3.5v9L13 8zM13.5 3.5h2v9h-2z",
  restart: "M13.5 3v10L6 8zM2.5 3h2v10h-2z",
  dice: "M4 1.5h8A2.5 2.5 0 0 1 14.5 4v8a2.5 2.5 0 0 1-2.5 2.5H4A2.5 2.5 0 0 1 1.5 12V4A2.5 2.5 0 0 1 4 1.5zM4 4v2h2V4zM7 7v2h2V7zM10 10v2h2v-2z",
  theme: "M8 1a7 7 0 1 1 0 14A7 7 0 0 1 8 1zM8 2.5a5.5 5.5 0 0 0 0 11z",
};

export const Icon = ({ name }: { name: keyof typeof PATHS }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} fill-rule="evenodd" />
  </svg>
);

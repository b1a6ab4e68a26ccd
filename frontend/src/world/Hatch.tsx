/** Defines `url(#hatch)`, for what is unvisited. */
export const Hatch = () => (
  <pattern
    id="hatch"
    width="6"
    height="6"
    patternUnits="userSpaceOnUse"
    patternTransform="rotate(45)"
  >
    <rect width="6" height="6" fill="var(--card)" />
    <path d="M3 0v6" stroke="var(--hatch)" stroke-width="1.2" />
  </pattern>
);

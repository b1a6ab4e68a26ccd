/** What becomes of a page's runs when it is left. */

/** For an effect to return: `release` is called when that ends, or when the page is left. */
export function releasing(release: () => void) {
  const end = () => {
    removeEventListener("pagehide", end);
    release();
  };
  addEventListener("pagehide", end);
  return end;
}

/** A page that the browser kept has let go of its runs. */
export function reloadWhenRestored() {
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

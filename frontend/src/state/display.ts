/** How large the page is drawn. Present mode and embeds scale the whole of it. */

import { computed, effect, signal } from "@preact/signals";

/** At 1280×720 this makes the smallest lettering, of 13 px, 24 px high. */
const PRESENTED = { width: 692, height: 389 };
const EMBEDDED = { width: 1000, height: 520 };
const SMALLEST_ZOOM = 0.7;
const WIDEST_PHONE = 560;

const viewport = signal({ width: innerWidth, height: innerHeight });
addEventListener("resize", () => {
  viewport.value = { width: innerWidth, height: innerHeight };
});

export const presents = signal(false);
export const isEmbedded = signal(false);
export const isTabShown = signal(!document.hidden);
addEventListener("visibilitychange", () => {
  isTabShown.value = !document.hidden;
});
/** False while an embed is out of view. */
export const isAwake = signal(true);
/** How much finer than the screen a still or a video is being drawn. */
export const oversampling = signal(1);

/** Whether the panels share the window, and do not flow down a page. */
const fits = computed(
  () => (presents.value || isEmbedded.value) && viewport.value.width > WIDEST_PHONE,
);

export const zoom = computed(() => {
  const { width, height } = viewport.value;
  const design = presents.value ? PRESENTED : EMBEDDED;
  const fit = Math.min(width / design.width, height / design.height);
  if (!fits.value) return 1;
  return presents.value ? Math.max(1, fit) : Math.max(SMALLEST_ZOOM, Math.min(1, fit));
});

/** Whether an embed is too small for all of its details. */
export const isCramped = computed(
  () => isEmbedded.value && (fits.value ? zoom.value < 0.8 : viewport.value.height < 700),
);

/** Canvases know nothing of the zoom, so they are drawn this much larger. */
export const sharpness = computed(() => zoom.value * oversampling.value);
export const pixelRatio = () => devicePixelRatio * sharpness.value;

effect(() => {
  const root = document.documentElement;
  root.style.setProperty("--zoom", String(zoom.value));
  root.style.setProperty("--sharpness", String(sharpness.value));
  Object.assign(root.dataset, {
    fits: fits.value,
    presents: presents.value,
    cramped: isCramped.value,
  });
});

export function present(isOn: boolean) {
  presents.value = isOn;
  // A frame that may not fill the screen still fills itself.
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

addEventListener("fullscreenchange", () => {
  if (!document.fullscreenElement) presents.value = false;
});

import type { Network } from "../api/generated";
import { whole } from "../format";

/** The replay buffer as a strip: how full it is, where it writes, and what the minibatch drew. */
export function BufferBar({ network: { filled, capacity, newest, slots } }: { network: Network }) {
  if (capacity === 1) return <p class="buffer muted">No replay: each move is learned from once.</p>;
  const ticks = (places: number[]) =>
    places.map((slot) => `M${(slot + 0.5) / capacity} 0v1`).join("");
  return (
    <p class="buffer">
      <span class="muted">replay buffer</span>
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <rect width={filled / capacity} height={1} />
        <path class="updated" d={ticks(slots)} />
        <path d={ticks(filled ? [newest] : [])} />
      </svg>
      <span class="amount">
        <b data-filled>{whole(filled)}</b> of {whole(capacity)}
      </span>
    </p>
  );
}

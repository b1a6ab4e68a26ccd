import { shared } from "../api/token";
import { addressOf, pagePath } from "./address";
import type { Branch } from "./branch";
import type { Family } from "./family";
import { keyForAddress, newEntry, recall, remember, resumeAddress } from "./memory";

/** The Lab's place in the tab's history: its address, and the work that Back returns to. */
export class HistoryEntry {
  /** While a class follows it, its run must outlast a visit to another page. */
  isFollowed = false;
  private state = newEntry();

  /** In a frame or a class, the address is not its own to change. */
  constructor(
    private readonly family: Family,
    private readonly hasAddress: boolean,
  ) {}

  /** Take over the entry that the browser is at. Returns the work that was left there. */
  enter() {
    const key = keyForAddress();
    const work = recall(key);
    this.memorise();
    this.state = key ? { key } : newEntry();
    resumeAddress("lab", "./");
    history.replaceState(this.state, "");
    return work;
  }

  /** Back should return to a stored run or to unsaved work, but not to every slider's position. */
  leave() {
    if (!this.hasAddress || (!pagePath() && !this.family.holdsWork)) return;
    this.memorise();
    this.state = newEntry();
    history.pushState(this.state, "");
  }

  memorise() {
    const work = this.family.remembered(Boolean(shared.value) || this.isFollowed);
    if (this.family.current.value) remember(this.state.key, work);
    return work;
  }

  showAddress() {
    if (!this.hasAddress) return;
    const { origin, request, run } = this.family.current.value as Branch;
    history.replaceState(
      this.state,
      "",
      origin.isOwn ? addressOf(request) : `runs/${run.value.id}`,
    );
  }
}

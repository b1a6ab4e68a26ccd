/** The page as one file: an exported course, an exported run, or else a notebook's view. */

import "../styles";
import { render } from "preact";
import { Embed } from "../embed/Embed";
import { Host } from "../embed/host";
import { Reader, type Subject } from "../embed/reader";
import { findStep } from "../lessons/embedded";
import { place } from "../lessons/place";
import { isEmbedded } from "../state/display";
import { findInNotebook } from "./notebook";
import { findRecorded } from "./recording";
import { openSite, SitePage } from "./site";

const [recording, site] = ["recording", "site"].map(
  (id) => document.getElementById(id)?.textContent,
);
const query = Object.fromEntries(new URLSearchParams(location.search));
const app = document.getElementById("app") as HTMLElement;

async function find(): Promise<Subject> {
  if (site) return openSite(site).then(() => findStep(place.value, query));
  return recording ? findRecorded(recording) : findInNotebook();
}

if (site && !("embed" in query)) openSite(site).then(() => render(<SitePage />, app));
else {
  isEmbedded.value = true;
  render(<Embed reader={new Reader(new Host(), "", find)} />, app);
}

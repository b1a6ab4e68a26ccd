/** The page as one file: an export if it holds a recording, and otherwise a notebook's view. */

import "../styles";
import { render } from "preact";
import { Embed } from "../embed/Embed";
import { Host } from "../embed/host";
import { Reader } from "../embed/reader";
import { isEmbedded } from "../state/display";
import { findInNotebook } from "./notebook";
import { findRecorded } from "./recording";

const contents = document.getElementById("recording")?.textContent;
isEmbedded.value = true;
const reader = new Reader(new Host(), "", () =>
  contents ? findRecorded(contents) : findInNotebook(),
);
render(<Embed reader={reader} />, document.getElementById("app") as HTMLElement);

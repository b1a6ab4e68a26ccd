/** Named here, so that the rest of the library is left out of what a video loads. */
export { BufferTarget, CanvasSource, canEncodeVideo, Mp4OutputFormat, Output } from "mediabunny";

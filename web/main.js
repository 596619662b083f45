// The page that `watch` writes. Its recording is inside it.
import { readAddress } from "./address.js";
import { part } from "./dom.js";
import { Recording } from "./recording.js";
import { followAddress, showRecording } from "./viewer.js";

showRecording(new Recording(JSON.parse(part("recording").textContent ?? "")));
addEventListener("hashchange", () => followAddress(readAddress()));

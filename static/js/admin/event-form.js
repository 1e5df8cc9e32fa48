import { namePlaces } from "./places.js";
import { editRows } from "./rows.js";
import { showWhatIsNeeded } from "./shown-if.js";

for (const box of document.querySelectorAll("[data-rows]")) editRows(box);
for (const box of document.querySelectorAll(".rows-prizes")) namePlaces(box);
for (const form of document.forms) showWhatIsNeeded(form);

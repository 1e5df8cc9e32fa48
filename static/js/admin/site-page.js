import { showWhatIsNeeded } from "./shown-if.js";

for (const form of document.forms) showWhatIsNeeded(form);

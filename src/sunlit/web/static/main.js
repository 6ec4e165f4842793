// Each module listens for what concerns it, and does nothing on other pages.

import "./actions.js";
import "./codes.js";
import "./keys.js";
import "./list.js";
import "./outcomes.js";
import "./upload.js";
import "./review/boxes.js";
import "./review/clock.js";
import "./review/record.js";
import "./review/redacting.js";
import "./review/selection.js";
import "./review/suggestions.js";
import "./review/undo.js";
import { begin } from "./page.js";

begin();

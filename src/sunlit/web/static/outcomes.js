// Actions whose results have more to say than "done".

import { count, on, one } from "./dom.js";
import { alarm, say } from "./notices.js";
import { refresh, show } from "./page.js";

const FOLLOW = {
  async "/api/releases"({ number, result }) {
    if (number) {
      await show(`/releases/${number}`);
      Object.assign(one("#notes"), { textContent: result.notes.join(" "), hidden: !result.notes.length });
    } else {
      await refresh();
      alarm(`Nothing was built: ${count(result.blocked.length, "thing")} must be settled first.`);
    }
  },

  async "/api/check"({ ok, problems, originals, events }) {
    if (ok) say(`Checked ${count(originals, "original")} and ${count(events, "event")}: all as written.`);
    else alarm(`Restore the workspace from a backup. ${problems.slice(0, 5).join(" ")}`);
  },

  async "/api/tokens"({ secret }) {
    await refresh();
    one("#token code").textContent = secret;
    one("#token").hidden = false;
  },
};

on("answered", "[data-api]", (_, { detail }) => {
  if (detail.path in FOLLOW) detail.follow = () => FOLLOW[detail.path](detail.result);
});

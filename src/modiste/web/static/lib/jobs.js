// Uploads and long work, with their progress.

import { Refusal, at, call, get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { capital, count, number } from "./words.js";

const AT_ONCE = 4;
const MOST_LISTED = 200;
const NAMES = {
  add: "Adding",
  learn: "Learning",
  tune: "Tuning",
  lexicon: "Reading words",
  export: "Exporting",
  trends: "Finding trends",
  pairs: "Composing a study",
};

const isOver = (job) => !["waiting", "running"].includes(job.state);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function meter(place, stop) {
  const [bar, text] = [h("progress", { "aria-label": "Progress" }), h("span")];
  fill(place, h("div.meter", {}, bar, text, h("button.quiet", { onclick: stop }, "Stop")));
  return (stage, done, total) => {
    text.textContent = total ? `${stage}: ${number(done)} of ${number(total)}` : `${stage}…`;
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
  };
}

async function send(files, place) {
  const { upload } = await post(at`/uploads`);
  const [waiting, stopping] = [[...files], new AbortController()];
  const show = meter(place, () => stopping.abort());
  let done = 0;
  const sender = async () => {
    while (waiting.length) {
      const file = waiting.shift();
      show("Uploading", done, files.length);
      await call(
        "PUT",
        at`/uploads/${upload}/${file.path ?? (file.webkitRelativePath || file.name)}`,
        file,
        stopping.signal,
      );
      done += 1;
    }
  };
  const senders = Array.from({ length: AT_ONCE }, sender);
  try {
    await Promise.all(senders);
  } catch (error) {
    waiting.length = 0;
    await Promise.allSettled(senders);
    call("DELETE", at`/uploads/${upload}`).catch(() => {}); // It expires anyway.
    throw error;
  }
  return upload;
}

/** Do some work, on any files, showing its progress in `place`. Gives the finished job. */
export async function run(work, place, files = []) {
  try {
    const upload = files.length ? { upload: await send(files, place) } : {};
    let job = await post(at`/jobs`, { ...work, ...upload });
    const show = meter(place, () => call("DELETE", at`/jobs/${job.id}`));
    watchActivity();
    while (!isOver(job)) {
      show(job.stage || NAMES[job.kind], job.done === job.total ? 0 : job.done, job.done === job.total ? 0 : job.total);
      await pause(250);
      job = await get(at`/jobs/${job.id}`);
    }
    if (job.state !== "done")
      throw new Refusal(job.error?.message ?? "Stopped. What was done so far is kept.", job.error?.field);
    return job;
  } finally {
    fill(place);
  }
}

let watching = false;

/** Keeps the masthead's note of running jobs true, on whatever page and after a reload. */
export async function watchActivity() {
  if (watching) return;
  watching = true;
  for (let running = [true]; running.length; await pause(running.length && 1000)) {
    running = (await get(at`/jobs`).catch(() => [])).filter((job) => !isOver(job));
    const share = (job) => (job.total ? ` ${Math.floor((100 * job.done) / job.total)}%` : "");
    fill(
      document.getElementById("activity"),
      running.slice(0, 2).map((job) => h("span.badge.busy", {}, NAMES[job.kind] + share(job))),
    );
  }
  watching = false;
}

/** What a job left out, and what it warned of. */
export function remarks({ notes, result: { skipped = [] } }) {
  const lines = skipped.slice(0, MOST_LISTED).map(({ where, reason }) => h("li", {}, h("b", {}, where), `: ${reason}`));
  return [
    notes.map((note) => h("p.note", {}, capital(note))),
    lines.length > 0 &&
      h(
        "details.skipped",
        { open: lines.length < 8 },
        h("summary", {}, `${count(skipped.length, "input")} skipped`),
        h("ul", {}, lines),
      ),
  ];
}

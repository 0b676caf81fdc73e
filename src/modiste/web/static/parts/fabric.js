// A fabric with three close-ups. Any of the four opens a view that zooms and pans.

import { dialog, h } from "../lib/dom.js";
import { percent } from "../lib/words.js";

const CLOSEST = 8;

export function fabric(address, closeUps) {
  const place = ({ left, top, width, height }) => ({
    left: percent(left, 2),
    top: percent(top, 2),
    width: percent(width, 2),
    height: percent(height, 2),
  });
  const closeUp = ({ left, top, width, height }, index) =>
    h(
      "button.close-up",
      {
        "aria-label": `Zoom in on close-up ${index + 1}`,
        onclick: () => zoom(address, left + width / 2, top + height / 2, 4),
      },
      h("img", {
        src: address,
        alt: "",
        style: place({ left: -left / width, top: -top / height, width: 1 / width, height: 1 / height }),
      }),
      h("b", {}, index + 1),
    );
  const marks = closeUps.map((own, index) => h("i", { style: place(own) }, h("b", {}, index + 1)));
  const whole = h(
    "button.whole",
    { "aria-label": "Zoom in on the fabric", onclick: () => zoom(address, 0.5, 0.5, 2) },
    h("img", { src: address, alt: "The fabric" }),
    marks,
  );
  return h("div.fabric", {}, whole, h("div.close-ups", {}, closeUps.map(closeUp)));
}

async function zoom(address, x, y, level) {
  const image = h("img", { src: address, alt: "The fabric, enlarged", draggable: "false" });
  const drag = (event) =>
    event.pointerType === "mouse" && event.buttons && pane.scrollBy(-event.movementX, -event.movementY);
  const pane = h("div.pane", { tabindex: 0, onpointermove: drag }, image);
  const show = (across, down) => {
    image.style.width = percent(Number(slider.value));
    pane.scrollTo(across * pane.scrollWidth - pane.clientWidth / 2, down * pane.scrollHeight - pane.clientHeight / 2);
  };
  const rezoom = () =>
    show(
      (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth,
      (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight,
    );
  const slider = h("input", {
    type: "range",
    min: 1,
    max: CLOSEST,
    step: 0.25,
    value: level,
    "aria-label": "Zoom",
    oninput: rezoom,
  });
  dialog("zoom", "Look closer", slider, pane);
  await image.decode();
  show(x, y);
}

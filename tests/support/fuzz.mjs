// Runs in the page: a seeded fuzzer that presses, drags, slides and types at random.

/** Large counts and long runs would only make the run slow. */
const MAX_COUNT = 400;
const INPUT_TEXTS = ["", "abc", "-1", "0", "0.5", "3", "17", "1e-9", "1e999", "２", "1,5", "NaN"];
const KEYS = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown", "Enter", "Delete", "Escape", "n", "p"];

export function createFuzzer(figure, seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pickRandom = (list) => list[Math.floor(random() * list.length)];
  const queryAll = (selector) => [...figure.shadowRoot.querySelectorAll(selector)];
  const dispatchEvents = (node, ...types) =>
    types.map((type) => node?.dispatchEvent(new Event(type, { bubbles: true })));
  // "Draw again" would make the run differ each time.
  const getSeedButtons = () => queryAll(".seed button");

  function dragPointer() {
    const stage = queryAll(".stage")[Math.floor(random() ** 3 * queryAll(".stage").length)];
    const { left, top, width, height } = stage.getBoundingClientRect();
    const button = random() < 0.15 ? 2 : 0;
    const dispatchPointerEvent = (type) => {
      const position = { clientX: left + random() * width, clientY: top + random() * height };
      stage.dispatchEvent(
        new PointerEvent(type, { ...position, button, isPrimary: true, pointerId: 1, pointerType: "mouse" }),
      );
    };
    for (const type of [
      "pointermove",
      "pointerdown",
      "pointermove",
      pickRandom(["pointerup", "pointerup", "pointercancel"]),
    ])
      dispatchPointerEvent(type);
  }

  function moveSlider() {
    const slider = pickRandom(queryAll("[type=range]"));
    const isCount = slider.max === "200" && /^\d+$/.test(slider.getAttribute("aria-valuetext"));
    slider.value = Math.min(MAX_COUNT, random() * slider.max * (isCount ? 0.45 : 1));
    dispatchEvents(slider, "input", "change");
  }

  function typeText() {
    const box = pickRandom(queryAll("[type=text]"));
    if (box) box.value = pickRandom(INPUT_TEXTS);
    dispatchEvents(box, "input", "change");
  }

  function selectOption() {
    const select = pickRandom(queryAll("select"));
    select.selectedIndex = Math.floor(random() * select.length);
    dispatchEvents(select, "change");
  }

  function clickButton() {
    // Sharing, presenting and choosing a file open windows of their own, and have their own tests.
    const excluded = [...queryAll(".actions button, .button-group:has(.source) button"), ...getSeedButtons()];
    pickRandom(queryAll("button, summary, [type=checkbox]").filter((node) => !excluded.includes(node))).click();
  }

  const pressKey = () =>
    pickRandom(queryAll(".stage")).dispatchEvent(new KeyboardEvent("keydown", { key: pickRandom(KEYS) }));
  const changeAppearance = () =>
    figure.setAttribute(
      ...pickRandom([
        ["lang", "ja"],
        ["lang", "en"],
        ["theme", "dark"],
        ["theme", "light"],
      ]),
    );
  const actions = [
    dragPointer,
    dragPointer,
    dragPointer,
    moveSlider,
    moveSlider,
    moveSlider,
    typeText,
    selectOption,
    clickButton,
    clickButton,
    clickButton,
    pressKey,
    pressKey,
  ];

  /** Resolves to a description of the first invalid text, or to undefined. */
  return async function runActions(count) {
    for (let actionCount = 1; actionCount <= count; actionCount++) {
      (random() < 0.005 ? changeAppearance : pickRandom(actions))();
      // Several actions race one another, as they do when a user acts quickly.
      if (actionCount % 20) continue;
      await figure.seek(Math.min(figure.step, MAX_COUNT));
      const text = queryAll(".figure")[0].textContent.replace(/“NaN”|「NaN」/g, "");
      const match = /.{0,60}(NaN|undefined|\[object).{0,60}/.exec(text + window.canvasTexts.splice(0).join(" "));
      if (match) return `${match[0]} at ${await figure.link()}`;
    }
  };
}

// The forms of a lesson's opening guess and of its exercises.

import type { BayescopeDemo } from "../element/index.ts";
import { ignoreDisplayedError } from "../figure/rejections.ts";
import { formatNumber } from "../i18n/number.ts";
import { gradeAnswer, parseAnswer, type Question, type Verdict } from "./answers.ts";
import { applySceneChange, findFigure } from "./scene-change.ts";

async function gradeGoal(name: string, figure: BayescopeDemo): Promise<Verdict> {
  const [goals, results, parameters] = await Promise.all([
    import((document.getElementById("goals") as HTMLAnchorElement).href),
    figure.results(),
    figure.getParameters(),
  ]);
  return (await goals.default[name]({ ...results, parameters, step: figure.step })) ? "correct" : "not-reached";
}

/** `values` fill the message's `{0}`, `{1}` and so on. */
function showVerdict(status: HTMLElement, verdict: Verdict, values: string[]): void {
  const { content } = document.getElementById("verdicts") as HTMLTemplateElement;
  const message = content.querySelector(`[data-verdict=${verdict}]`)?.cloneNode(true) as HTMLElement;
  for (const translation of message.children)
    translation.textContent = translation.textContent.replace(/\{(\d)\}/g, (_, index) => values[index]);
  status.replaceChildren(message);
}

function connectQuestion(node: HTMLElement): void {
  const question: Question = JSON.parse(node.dataset.question ?? "");
  const { kind, name, expected = 0, unit = "", reveal } = question;
  const form = node.querySelector("form") as HTMLFormElement;
  const workedAnswer = node.querySelector(".answer") as HTMLDetailsElement;
  const figureId = node.querySelector("bayescope-demo")?.id;
  const isOpening = node.id === "guess";
  const readAnswer = (): string => String(new FormData(form).get("answer") ?? "");
  const formatQuantity = (value: number): string => `${formatNumber(value, 3)}${unit === "%" ? "" : " "}${unit}`.trim();

  let isRevealed = false;
  const revealFigure = async (): Promise<void> => {
    if (isRevealed || !figureId || !(isOpening || reveal)) return;
    isRevealed = true;
    if (reveal) await applySceneChange(reveal);
    await (await findFigure(figureId)).reveal();
  };
  workedAnswer.addEventListener("toggle", () => revealFigure().catch(ignoreDisplayedError));

  const sliderValue = form.querySelector(".slider-value");
  const showSliderValue = (): void => sliderValue?.replaceChildren(formatQuantity(Number(readAnswer())));
  form.addEventListener("input", showSliderValue);
  showSliderValue();

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const verdict =
      kind === "goal"
        ? await gradeGoal(name, await findFigure(figureId)).catch((): Verdict => "failed")
        : gradeAnswer(question, readAnswer());
    const values = [parseAnswer(readAnswer(), unit), expected].map(formatQuantity);
    showVerdict(form.querySelector("[role=status]") as HTMLElement, verdict, values);
    if (verdict === "no-number" || verdict === "no-choice") return;
    if (isOpening || verdict === "correct") workedAnswer.open = true;
    await revealFigure().catch(ignoreDisplayedError);
  });
}

export function connectQuestions(): void {
  document.querySelectorAll<HTMLElement>("[data-question]").forEach(connectQuestion);
}

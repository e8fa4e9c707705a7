// What the page says of a run.

const ALGORITHMS = {
  plain: "Each mistake moves the boundary toward getting that point right.",
  pocket: "Learns as plain does, and shows the best boundary so far.",
  averaged: "Learns as plain does, and shows the mean of its boundaries so far.",
  voted: "Learns as plain does, and its longest-lived boundaries vote.",
};

export function hint(setup) {
  if (setup.hidden) return "A layer of ReLU units lets the boundary bend. It is trained in one go.";
  const rate = setup.start === "zero"
    ? "From zero, the rate only scales the weights: try it from random ones."
    : "A low rate takes longer to outweigh the first weights.";
  return `${ALGORITHMS[setup.algorithm]} ${rate}`;
}

export function verdict(setup, run) {
  if (!run) return "";
  if (setup.hidden) return "A hidden layer learns by gradient descent, so there are none to count.";
  const found = run.separability;
  if (!found) return "Novikoff's bound is for two classes.";
  if (!found.separable) {
    return "No line separates these points, so the mistakes pass any bound. Try a hidden layer.";
  }
  if (!run.bound) return "A line separates these. Novikoff's bound covers only plain, from zero.";
  return `A line separates these, with margin γ\u00a0=\u00a0${found.margin.toPrecision(2)} at ` +
    `radius R\u00a0=\u00a0${found.radius.toPrecision(3)}. There can be at most (R/γ)² mistakes.`;
}

export function status(setup, run, shown, frame, names) {
  if (!frame) return "Ready. Step to the first mistake, or play.";
  const { epoch, point } = run.steps[shown - 1];
  const right = `${frame.right} of ${setup.points.length} points are right.`;
  if (setup.hidden) return `Trained with a hidden layer. ${right}`;
  if (point !== null) {
    return `Epoch ${epoch}, mistake ${shown}: a point of “${names[setup.points[point][2]]}”. ${right}`;
  }
  const mistakes = `${(shown - 1).toLocaleString("en")} ${shown === 2 ? "mistake" : "mistakes"}`;
  return run.settled
    ? `Settled after ${mistakes}. ${right}`
    : `Stopped at epoch ${epoch}, unsettled after ${mistakes}. ${right}`;
}

// Draws a network's loss and accuracy by epoch.
function drawCurves({ epochs, kept, loss, accuracy }) {
  const colours = { training: BLUE, validation: COLOURS[1] };
  for (const [text, splits, factor] of [["loss", loss, 1], ["accuracy, %", accuracy, 100]]) {
    if (!splits) continue;
    const all = Object.values(splits).flat();
    const sets = Object.entries(splits).map(([label, values]) =>
      curve(points(epochs, values, factor), colours[label],
            { label, pointRadius: epochs.length > 40 ? 0 : 2.5 }));
    if (kept < epochs.at(-1)) {
      sets.push(rule([kept, factor * smallest(all)], [kept, factor * largest(all)], FAINT,
                     { label: "model kept" }));
    }
    const wide = factor === 1 && smallest(all) > 0 && largest(all) > 50 * smallest(all);
    const decades = { type: "logarithmic",
                      ticks: { callback: (y) => (Number.isInteger(+Math.log10(y).toFixed(6)) ? +y.toPrecision(1) : null) } };
    draw("curves", text, [accuracy ? WIDTH / 2 : WIDTH, 300], sets, {
      plugins: { legend: { display: true, labels: { boxHeight: 2, boxWidth: 24 } } },
      scales: { x: axis("epoch", { ticks: { precision: 0 } }), y: axis(text, wide && decades) },
    });
  }
}

if (data.curves) drawCurves(data.curves);

// Draws the predicted values of each target against the true ones.
function drawParity(targets) {
  for (const { name, truth, predicted } of targets) {
    const ends = [smallest, largest].map((end) => end([end(truth), end(predicted)]));
    const rows = curve(points(truth, predicted), BLUE + "99", { showLine: false, pointRadius: 2.5, borderWidth: 0 });
    draw("parity", name, [targets.length > 1 ? WIDTH / 2 : WIDTH, 380],
         [rule([ends[0], ends[0]], [ends[1], ends[1]], INK), rows],
         { scales: { x: axis(short(name)), y: axis("predicted") } });
  }
}

if (data.parity) drawParity(data.parity);

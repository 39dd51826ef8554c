// Draws the figures of one bridge.
{
  document.documentElement.style.setProperty("--footer", `"${CSS.escape(data.footer)}"`);
  const trains = shownTrains();
  if (data.reliability) drawReliability(data.reliability);
  if (data.scene) drawScene("model", data.scene);
  else drawDeck(data.deck);
  drawModes(data.deck);
  drawDesignValues(data.design);
  if (data.fatigue) drawFatigue(data.fatigue);
  if (data.scenarios) drawScenarios(data.scenarios);
  drawPeaks(trains);
  drawComparison(trains);
  if (data.spectrum) {
    drawHistory();
    drawLoops(data.loops);
  }
  drawProfiles(data.profiles);
  if (trains[0].median) drawBands(trains);
  if (data.histogram) {
    drawHistogram(data.histogram);
  } else {
    drawBars("distribution", "largest acceleration, m/s²",
             trains.map((train) => ({ name: train.name, value: worstOf(train) })), data.limit / data.defects);
  }
}

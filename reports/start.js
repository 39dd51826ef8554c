// Draws the figures that this kind of report has.
if (data.genome) {
  drawGenome(data.genome);
  drawCloseUps(data.closeUps);
} else if (data.curves) {
  drawCurves(data.curves);
} else if (data.ranking) {
  drawBars("ranking", "utilisation", data.ranking, 1);
} else {
  const trains = shownTrains();
  if (data.reliability) drawReliability(data.reliability);
  drawDeck(data.deck);
  drawModes(data.deck);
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
             trains.map((train) => ({ name: train.name, value: worstOf(train) })), data.limit);
  }
}
document.body.dataset.drawn = "true";

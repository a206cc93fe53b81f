export { condenseLogOdds } from "./condense";
export {
  addColumnSums,
  combine,
  crossProduct,
  gather,
  indicate,
  multiply,
  rescale,
  splineTerm,
  squaredLengths,
  standardise,
  sum,
  sumOfSquares,
} from "./design";
export { countEarlier, eventsByBand } from "./followed";
export { efronSums, expectedEvents, relativeHazards, riskSetSums } from "./hazard";
export { brokenLine, evaluateAt, gowerDistances, nearestDonors, placesNear } from "./impute";
export { inverseFactor } from "./inverse";
export { logisticPass, logLikelihood } from "./logistic";
export { localLine } from "./lowess";
export {
  activate,
  adamStep,
  dropOut,
  gatherRows,
  outputErrors,
  throughActivation,
  transposeWeights,
} from "./network";
export { layerProduct, toFixedPoint, weightGradient } from "./products";
export { sortAscending } from "./sort";
export { placeBetweenKnots, sparseCombine, sparseCrossProduct, sparseSums } from "./sparse";
export { findPartner, pointProducts, radialBasis, stepAndFindHighest, subtractRows, weightedSum } from "./svm";
export { meanLogLoss, sumTally, tallyRisks } from "./tally";
export { logHazards, logit, risksFromHazards, sigmoid, xLogX } from "./transcendental";
export { boostRound } from "./trees/boosting";
export { drawPatients, fillBag, growForestTree } from "./trees/forest";
export { addLeafOutputs } from "./trees/route";
export { castVotes, markSides, moveSide, tallyByCode } from "./trees/sides";
export { bestSortedCut, bestSurrogateCut, impurityFall, totalPairs } from "./trees/sorted";

/** Where the kernels' own constants end. The loader manages all memory from here on. */
export function firstFreeByte(): usize {
  return __heap_base;
}

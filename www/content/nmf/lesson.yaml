week: 12
order: 2
book: "5.2"
cover: { panels: posterior }

figures:
  mystery:
    parameters: { notes: 4, k: 4, score: chords-only, start: pilot }
    exercise: hide-truth
    panels: data
    hide: captions,notes
  separating: { step: 0, panels: "data,posterior", controls: timeline, hide: "captions,notes" }
  factors: { panels: "basis,activations", hide: notes }
  counting:
    { parameters: { k: 2, start: pilot, by-count: true }, panels: "posterior,by-count", controls: k, hide: notes }
  strokes: { preset: strokes, panels: "posterior,data", controls: k, hide: notes }
  together: { parameters: { score: one-chord, start: pilot }, panels: data, hide: "captions,notes" }
  moreNotes:
    parameters: { notes: 5, k: 2, start: pilot, iterations: 400 }
    panels: posterior
    controls: k
    hide: notes

scenes:
  solved: { figure: mystery, panels: posterior }
  fourNotes: { parameters: { notes: 4, k: 4, score: chords-only, start: pilot } }
  separated: { figure: separating, step: end }
  justRight: { figure: counting, parameters: { k: 3 } }
  tooMany: { figure: counting, parameters: { k: 5 } }
  togetherChart: { figure: together, parameters: { by-count: true }, panels: by-count }
  togetherOne: { parameters: { score: one-chord, start: pilot, k: 1 } }
  togetherTwo: { parameters: { score: one-chord, start: pilot, k: 2 } }
  allNotes: { figure: moreNotes, parameters: { k: 5 } }

values:
  noteCount: fourNotes.similarities.length
  bandCount: separated.data.length
  frameCount: separated.data[0].length
  cellCount: bandCount * frameCount
  factorCount: 3 * (bandCount + frameCount)
  lostElbo: justRight.elbo - counting.elbo
  spareElbo: justRight.elbo - tooMany.elbo
  strokeCount: strokes.parameters.k
  firstShare: 20 * 6 / (6 + 3 + 1)
  togetherCost: togetherOne.elbo - together.elbo

checks:
  - Math.min(...fourNotes.similarities) > 0.97 && Math.min(...separated.similarities) > 0.97
  - Math.min(...counting.similarities) < 0.97
  - lostElbo > spareElbo && spareElbo > 0
  - togetherOne.elbo > togetherTwo.elbo && togetherCost > 0

givens:
  20: the count that the exercise divides
  6: the first note's expected count in that exercise
  10: the sum of the expected counts in that exercise

guess: { figure: mystery, reveal: solved, answer: noteCount, range: [1, 8, 1] }

exercises:
  divide: { answer: firstShare, tolerance: 0.1 }
  oneChord:
    figure: together
    reveal: togetherChart
    answer: "togetherOne.elbo > Math.max(togetherTwo.elbo, together.elbo) ? 1 : togetherTwo.elbo > together.elbo ? 2 : 3"
  findNotes:
    figure: moreNotes
    goal: figure.shares.length === figure.similarities.length && Math.min(...figure.similarities) > 0.97
    solution: allNotes

graph: |
  w  0,0    unknown  $\posterior{W_{dk}}$
  h  0,1    unknown  $\posterior{H_{kn}}$
  s  1,0.5  unknown  $\posterior{S_{dkn}}$ <- w h
  x  2.3,0.5  observed $\data{X_{dn}}$ <- s
  plate $K$ w h s

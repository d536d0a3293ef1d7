import { type Entries, Examples } from "../ui/Examples.tsx";

const TYPING: Entries = [
  [
    "2*sigma^2/(1 + x)",
    "Multiply with *, divide with / and raise to a power with ^. Check the typeset line under your answer.",
  ],
  ["sigma, σ, mu1, pi, e, inf", "A Greek letter can be spelt out or pasted."],
  ["exp log sqrt abs min max", "log is the natural logarithm."],
  ["[1, 2, 3]   x[1]   sum(x)   mean(x)", "Vectors. Arithmetic works on each element, and indices start at 1."],
  ["g(u) = -u/2", "In code, this defines a function."],
  ["rand()   randn()   randn(dim)", "A uniform draw, a standard normal draw, and a vector of those."],
  ["if a < b { x = y }\nfor i in 1:n { … }", "Branches and loops. # starts a comment."],
];

export function Help() {
  return (
    <>
      <h2>Working on a sheet</h2>
      <p>
        Answer a part and press Check. Any equivalent formula is accepted, and you can try as often as you like. Code is
        judged by running it, and the figures below it then run it too.
      </p>
      <p>
        Your work is stored in this browser as you type, and is sent nowhere. <b>Save</b> writes it to a file, as a
        backup or for your instructor, and <b>Open</b> reads such a file, or a sheet. <b>Report</b> gathers your answers
        and the figures that you have pinned.
      </p>
      <h3>Typing answers</h3>
      <Examples entries={TYPING} />
    </>
  );
}

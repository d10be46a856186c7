// MathJax reads this as it loads. SVG needs no web font, so it works from a file and prints well.
window.MathJax = {
  jax: ["input/TeX", "output/SVG"],
  extensions: ["tex2jax.js", "AssistiveMML.js"],
  TeX: { extensions: ["AMSmath.js", "AMSsymbols.js"] },
  SVG: { font: "STIX-Web" },
  tex2jax: {
    inlineMath: [["\\(", "\\)"], ["$", "$"]],
    ignoreClass: "no-math",
    processClass: "math",
    preview: "none",
  },
  messageStyle: "none",
  showMathMenu: false,
};

// Paper cannot be unfolded, so a handout shows the answers.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .folded-code)");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), {
    once: true,
  });
});

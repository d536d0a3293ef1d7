import axe from "axe-core";

/** One line for each element that breaks a rule. */
export async function violations(page, runOnly, part = "html") {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(
    async ([part, runOnly]) => {
      const { violations } = await window.axe.run(part, { runOnly, resultTypes: ["violations"], preload: false });
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    },
    [part, runOnly],
  );
}

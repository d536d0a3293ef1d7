// The Exercises page: help, saved work, figures, and the instructors' tools.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pack, toLink } from "../../lib/api/link.js";
import { answerBox, markOf, partOn, saved, upload } from "./exercises.js";
import { alert, button, choose, enter, field, iteration, overhang, picture, useSite } from "./page.js";
import { PHONE } from "./site.js";

const open = useSite();
const SHEET = readFileSync("tests/fixtures/sheet-v1.md", "utf8");
const WORK = readFileSync("tests/fixtures/work-v1.json", "utf8");
const linkTo = async (sheet) => `exercises.html${await pack({ sheet })}`;
const typed = (page, number) => expect.poll(() => answerBox(page, number).inputValue());
const figureOn = (page, id) => page.locator(`#figure-${id}`);

test("a formula is typeset as it is typed, hints come one at a time, and the report notes a peek", async () => {
  const page = await open(await linkTo(SHEET), { viewport: PHONE });
  const part = partOn(page, "1.1a");
  await answerBox(page, "1.1a").fill("(x - mu)/1");
  await expect.poll(() => part.locator(".as-read annotation").textContent()).toContain("\\frac{x - \\mu }{1}");
  await page.keyboard.press("Enter");
  await markOf(page, "1.1a").toMatch(/sign is wrong.*At mu = .*points towards the mean/s);
  await button(part, "Hint").click();
  expect(await part.textContent()).toMatch(/First hint(?!.*Second hint)/s);
  await enter(page, "Answer to 1.1a", "mu - x");
  await part.getByText("Differentiate.").waitFor();

  await button(partOn(page, "1.1c"), "Show the explanation").click();
  await button(page, "Open it").click();
  await answerBox(page, "1.1c").fill("1/2");
  expect(await overhang(page)).toBe(0);
  await page.getByRole("link", { name: "See your report" }).click();
  await expect.poll(() => page.locator(".summary tbody tr").first().textContent()).toMatch(/3 of 7.*1\.1c$/);
  expect(await page.getByText("The explanation was opened before").count()).toBe(1);
});

test("work survives a second tab, a revised sheet and a link to a figure", async () => {
  const page = await open(await linkTo(SHEET));
  await answerBox(page, "1.1a").fill("mu - x");
  const second = await page.context().newPage();
  await second.goto(page.url());
  await typed(second, "1.1a").toBe("mu - x");
  await answerBox(second, "1.1c").fill("0.25");
  await answerBox(page, "1.1g").fill("An argument.");
  await typed(page, "1.1c").toBe("0.25");
  await typed(second, "1.1g").toBe("An argument.");

  const entries = await pack({ entries: { gradient: { answer: "x" }, general: { settings: { mu: 0.5 } } } });
  await second.goto(`${page.url()}/figure/general/${entries.slice(1)}`);
  await expect.poll(() => field(second, "mu").inputValue()).toBe("0.5");
  expect(await second.locator("header").count()).toBe(0);
  await enter(second, "mu", 0.7);

  const revised = SHEET.replace("{number} half", "{number} median").replace("## 1.1", "## 3");
  await page.goto(new URL(await linkTo(revised), page.url()).href);
  await page.reload();
  await typed(page, "3a").toBe("mu - x");
  await markOf(page, "3a").toContain("Right");
  expect(await field(page, "mu").inputValue()).toBe("0");
  expect(await page.getByRole("region", { name: "Earlier answers" }).textContent()).toContain("half: 0.25");
});

test("when storage is full or refused the page says so, and the file brings the work to another browser", async () => {
  const page = await open(await linkTo(SHEET));
  await answerBox(page, "1.1a").fill("x");
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await answerBox(page, "1.1a").fill("-(x - mu) # long enough not to fit");
  await alert(page).toContain("storage is full");
  const file = await saved(page, "Save it as a file");
  await page.evaluate(() => localStorage.clear());
  await answerBox(page, "1.1c").fill("1");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  await page.reload();
  await typed(page, "1.1a").toContain("long enough");

  await answerBox(page, "1.1a").fill("newer");
  await upload(page, "Open", { "work.json": file });
  await alert(page).toContain("differ on 1 answer");
  await button(page, "This browser’s").click();
  await typed(page, "1.1a").toBe("newer");

  const other = await open("exercises.html");
  await other.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Refused", "SecurityError");
      },
    });
  });
  await other.reload();
  await upload(other, "Open", { "work.json": file });
  await markOf(other, "1.1a").toContain("Right");
  await expect.poll(() => other.getByRole("alert").first().textContent()).toContain("refuses to store");
});

test("a figure runs only on the screen, draws the student's answer, and its pin replays", async () => {
  const page = await open("exercises.html#langevin-gibbs-rejection");
  const figure = figureOn(page, "ula-histogram");
  await answerBox(page, "8.1a").waitFor();
  expect(await page.locator(".bench").count()).toBe(0);
  await figure.scrollIntoViewIfNeeded();
  await figure.getByText("Answer 8.1e to see it here.").waitFor();
  await expect.poll(() => iteration(figure)).toBeGreaterThan(0);
  await page.evaluate(() => scrollTo(0, 0));
  await page.waitForTimeout(500);
  const resting = await iteration(figure);
  await page.waitForTimeout(300);
  expect(await iteration(figure)).toBe(resting);

  await enter(figure, "gamma", 0.75);
  await enter(figure, "seed", 9);
  await button(figure, "Pause").click();
  await page.waitForTimeout(500);
  const before = await picture(figure, "Histogram");
  await page.locator("#part-ula-variance input").fill("sigma^2/4");
  await figure.scrollIntoViewIfNeeded();
  await expect.poll(() => picture(figure, "Histogram")).not.toBe(before);
  await button(figure, "Pin to the report").click();
  await figure.getByText("1 pinned").waitFor();
  await page.locator("header").getByRole("link", { name: "Report" }).click();
  expect(decodeURIComponent(await page.locator(".pinned img").getAttribute("src"))).toContain("your limit");
  await button(page, "Remove").press("Enter");
  await expect.poll(() => page.locator(".pinned").count()).toBe(0);
  await page.keyboard.press("Enter");
  await page.reload();
  await page.goto(await page.getByRole("link", { name: "Replay it" }).getAttribute("href"));
  expect(await field(page, "step").inputValue()).toBe("0.75");
  await page.locator("summary", { hasText: "seed" }).click();
  expect(await field(page, "seed").inputValue()).toBe("9");
});

test("bars are dragged to exactly 0, and a student's own table replaces the sheet's", async () => {
  const page = await open("exercises.html#likelihood-and-energy");
  const bars = figureOn(page, "kl-bars");
  await bars.scrollIntoViewIfNeeded();
  const { x, y, height } = await bars.getByRole("slider", { name: "Q2" }).boundingBox();
  await page.mouse.move(x + 9, y + 9);
  await page.mouse.down();
  await page.mouse.move(x + 9, y + height + 30);
  await page.mouse.up();
  await expect.poll(() => bars.locator(".total td").first().textContent()).toBe("∞");

  await page.goto(new URL(await linkTo(SHEET), page.url()).href);
  await button(page, "Use your own table…").click();
  await page
    .getByRole("dialog")
    .locator("input[type=file]")
    .setInputFiles({
      name: "mine.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("t;y\n-1;99,5\n0;100\n1;100,5\n"),
    });
  await page.getByRole("dialog").getByRole("button", { name: /^Use/ }).click();
  await page.getByText("3 rows of t, y").waitFor();
  await figureOn(page, "posterior").scrollIntoViewIfNeeded();
  await expect
    .poll(() =>
      figureOn(page, "posterior")
        .getByRole("row", { name: /^mean of a/ })
        .textContent(),
    )
    .toMatch(/mean.*(99|100)/);
});

test("an instructor mends a sheet with its preview and checks, and shares it", async () => {
  const page = await open("exercises.html#write");
  const example = await field(page, "Sheet").inputValue();
  expect(readFileSync("docs/instructors.md", "utf8")).toContain(example);
  await field(page, "Sheet").fill(example.replace("hint: The", "hnit: The"));
  await expect.poll(() => page.getByRole("list", { name: "Errors" }).textContent()).toMatch(/Line \d+ hnit: does not/);
  await field(page, "Sheet").fill(example.replace("answer: s = 2.4", "answer: s = 24"));
  await page.locator("#part-ratio").waitFor();
  await button(page, "Check the model answers").click();
  await page.getByText(/^1 of \d+ checks failed/).waitFor({ timeout: 50_000 });
  expect(await page.getByRole("list", { name: "Failed checks" }).textContent()).toContain("1c, the model answer");

  await field(page, "Sheet").fill(example.replace("# The random walk", "# Week 3"));
  await page.getByRole("heading", { name: "Week 3" }).waitFor();
  await page.reload();
  expect(await saved(page, "Save the sheet")).toContain("# Week 3");
  await button(page, "Share").click();
  const [link, html] = [
    await field(page, "Link to the sheet").inputValue(),
    await field(page, "HTML to embed it").inputValue(),
  ];
  await page.goto(link);
  await enter(page, "Answer to 1a", "exp(x^2/2 - y^2/2)");
  await markOf(page, "1a").toContain("Right");
  // A file with no policy of its own stands in for the course's page.
  await page.goto(new URL("service-worker.js", link).href);
  await page.setContent(html);
  await page.frameLocator("iframe").getByRole("img", { name: "Plot of figure 1" }).waitFor();
});

test("marks are recomputed against the instructor's own sheet, and students' text stays text", async () => {
  const page = await open("exercises.html#marks");
  const hostile = JSON.parse(WORK);
  hostile.name = '=HYPERLINK("x")<img src=x onerror="throw 1">';
  hostile.sheet.text = SHEET.replace("answer: 1/2", "answer: 7");
  hostile.entries = {
    half: { answer: "7", right: true },
    why: { answer: "<script>throw 1</script> ![](https://example.org/a.png)" },
  };
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="throw 1"><image href="/never-fetched.png"/></svg>';
  hostile.pins["general 1"].pictures = await pack({ pictures: [{ title: "<b>", svg }] });
  await upload(page, "Choose files…", { "one.json": WORK, "other.json": JSON.stringify(hostile), "cut.json": "{" });
  await page.getByText(/To mark one.json, other.json, choose your own file/).waitFor();
  await page.getByText(/cut.json: This is not a Mixwell work file/).waitFor();
  await upload(page, "Choose files…", { "sheet.md": SHEET });
  const [header, first, second] = (await saved(page, "Save as CSV")).trim().split("\r\n");
  expect(header).toBe("name,file,points,out of,written,remarks,1.1a,1.1b,1.1c,1.1d,1.1e,1.1f,1.1g,2a,2b,2c");
  expect(first).toMatch(/^"'=HYPERLINK.*,other.json,0,10,1,,,,0,/);
  expect(second).toBe("Élève 1,one.json,4,10,1,Explanation opened first: 1.1b; Replaced: points,2,0,,,,1,written,,,1");
  await page.getByRole("button", { name: hostile.name }).click();
  expect(await page.locator(".report").textContent()).toContain("<script>throw 1</script>");
  await page.locator(".pinned img").evaluate((image) => image.decode());
  expect(page.requests.filter((url) => /^http.*(example\.org|never-fetched|\/x$)/.test(url))).toEqual([]);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("a link hides and locks controls, and keeps doing so as the student works", async () => {
  const page = await open(
    await toLink({ target: "slider a = 1 in [0.5, 2]\nlogp = -a*x^2", sampler: { kind: "mala", step: 0.3 } }),
  );
  await field(page, "step").waitFor();
  await button(page, "Share").click();
  await page.getByText("Hide or lock controls").click();
  for (const [name, choice] of [
    ["Header is", "hide"],
    ["Target is", "lock"],
    ["Traces and figures is", "hide"],
  ])
    await page.getByRole("combobox", { name }).selectOption(choice);
  await page.goto((await field(page, "Link for the class").inputValue()).replace("hide=", "hide=chains,"));
  await enter(page, "step", 0.5);
  await page.waitForTimeout(500);
  await page.reload();
  await expect.poll(() => field(page, "step").inputValue()).toBe("0.5");
  expect(await field(page, "a").isDisabled()).toBe(true);
  expect(await page.locator("header, .readings, [contenteditable], [aria-label=chains]").count()).toBe(0);

  await page.goto(new URL("train.html?hide=data&lock=recipe", page.url()).href);
  await expect.poll(() => page.locator(".settings select:enabled").count()).toBe(0);
  await page.locator(".settings select:disabled").first().waitFor();
});

test("an instructor's drafts outlast any number of other starts, and a misspelt field is named", async () => {
  const page = await open("exercises.html#write");
  const text = () => expect.poll(() => field(page, "Sheet").inputValue());
  const example = await field(page, "Sheet").inputValue();
  const own = (title) => example.replace("# The random walk", `# ${title}`).replace("ask:", "aks:");
  for (const title of ["Week 3", "Week 4"]) {
    await field(page, "Sheet").fill(own(title));
    await choose(page, "Start from", "likelihood-and-energy");
    await text().toContain("{sheet} my-likelihood");
    await choose(page, "Start from", "example");
    await text().toBe(example);
  }
  await page.reload();
  await page.getByText("Your earlier draft “Week 4” is kept").waitFor();
  expect(await page.locator("optgroup option").allTextContents()).toEqual(["Week 4", "Week 3"]);
  for (const title of ["Week 3", "Week 4", "Week 3"]) {
    await choose(page, "Start from", { label: title });
    await text().toBe(own(title));
  }
  await expect.poll(() => page.getByRole("list", { name: "Errors" }).textContent()).toMatch(/needs ask:.*only aks:/);
});

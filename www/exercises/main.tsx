import "../styles/index.css";
import "./styles/index.css";
import { start } from "../page/start.tsx";

// A Safari too old for SIMD cannot even parse the page's regular expressions, so those wait for the check.
void start(async () => {
  const { ExercisesPage } = await import("./ExercisesPage.tsx");
  return <ExercisesPage />;
});

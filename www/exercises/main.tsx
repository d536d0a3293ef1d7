import "../styles/index.css";
import "./styles/index.css";
import { start } from "../page/start.tsx";
import { lazy } from "../ui/lazy.tsx";

// A Safari too old for SIMD cannot even parse the page's regular expressions, so those wait for the check.
const ExercisesPage = lazy(async () => (await import("./ExercisesPage.tsx")).ExercisesPage);

start(() => <ExercisesPage />);

import type { SamplerChoice } from "../../api/index.ts";

export const codeOf = ({ code }: SamplerChoice): string | undefined => (typeof code === "string" ? code : undefined);

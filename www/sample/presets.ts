/** Each is ordinary text in the formula language, and runs exactly as typed text does. */
export const PRESETS = {
  Normal: `slider mu = 0 in [-5, 5]
slider sigma = 1 in [0.1, 5]
logp = -(x - mu)^2 / (2*sigma^2)`,

  "Student’s t": `slider nu = 3 in [0.5, 30]
logp = -(nu + 1)/2 * log(1 + x^2/nu)`,

  "Double well": `slider height = 2 in [0.1, 12]
slider tilt = 0.3 in [-2, 2]
energy = height*(x^2 - 1)^2 + tilt*x`,

  "Correlated normal": `slider rho = 0.9 in [-0.99, 0.99]
q = x^2 - 2*rho*x*y + y^2
logp = -q / (2*(1 - rho^2))`,

  Banana: `slider bend = 0.5 in [0, 2]
x ~ normal(0, 1)
y ~ normal(bend*x^2, 0.5)`,

  Donut: `slider width = 0.3 in [0.05, 1]
r = sqrt(x^2 + y^2)
energy = (r - 2.5)^2 / (2*width^2)`,

  Mixture: `slider sigma = 0.7 in [0.2, 1.5]
w = [0.5, 0.3, 0.2]
a = [-1.5, 1.5, 0.3]
b = [-1, -0.6, 1.8]
q = (x - a)^2 + (y - b)^2
density = sum(w * exp(-q/(2*sigma^2)))`,

  "Neal’s funnel": `slider sigma = 3 in [0.5, 4]
y ~ normal(0, sigma)
x ~ normal(0, exp(y/2))`,

  Squiggle: `slider omega = 3 in [0, 6]
x ~ normal(0, 1.5)
y ~ normal(sin(omega*x), 0.35)`,

  "Ill-conditioned normal": `slider ratio = 20 in [1, 100]
x ~ normal(0, 1)
y ~ normal(0, 1/ratio)`,
} as const;

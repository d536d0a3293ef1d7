import "../styles/index.css";
import "../styles/train.css";
import { render } from "preact";
import { Address } from "../page/address.ts";
import { Session } from "./session.ts";
import { TrainPage } from "./TrainPage.tsx";

const session = new Session();
render(
  <TrainPage session={session} address={new Address("Train", session)} />,
  document.getElementById("page") as HTMLElement,
);

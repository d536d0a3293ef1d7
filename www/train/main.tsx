import "../styles/index.css";
import "../styles/train.css";
import { Address } from "../page/address.ts";
import { start } from "../page/start.tsx";
import { Session } from "./session.ts";
import { TrainPage } from "./TrainPage.tsx";

start(() => {
  const session = new Session();
  return <TrainPage session={session} address={new Address("Train", session)} />;
});

export function KeysHelp() {
  return (
    <>
      <h3>Keys, touch and projectors</h3>
      <p>
        Tab reaches everything, and leaves an editor too. On a main plot the arrows move a crosshair, and Enter does
        what a click would. Pinch to zoom a plot, or scroll with Ctrl held. For a lecture hall, zoom the whole page with
        Ctrl and +: the plots stay sharp.
      </p>
    </>
  );
}

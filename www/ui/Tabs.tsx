interface Props<Name> {
  names: readonly Name[];
  chosen: Name;
  onChoose(name: Name): void;
}

/** One stop for Tab. The arrows, Home and End choose within it. */
export function Tabs<Name extends string>({ names, chosen, onChoose }: Props<Name>) {
  const at = Math.max(0, names.indexOf(chosen));
  const moveByKey = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = (wanted + names.length) % names.length;
    onChoose(names[next] as Name);
    (event.currentTarget.children[next] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={moveByKey}>
      {names.map((name, place) => (
        <button
          type="button"
          role="tab"
          key={name}
          aria-selected={name === chosen}
          tabIndex={place === at ? 0 : -1}
          onClick={() => onChoose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

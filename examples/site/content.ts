// The text of the sample site: a rope maker's manual and shop.

export const KNOTS: { name: string; use: string; steps: string[]; strength: number }[] = [
  {
    name: 'Bowline',
    use: 'A fixed loop that holds under load and still comes undone afterwards. Use it to put a line over a post.',
    steps: ['Form a small loop in the standing part.', 'Bring the end up through it and round the back.', 'Return it the way it came.'],
    strength: 65,
  },
  {
    name: 'Clove hitch',
    use: 'The quickest way to hang a fender from a rail. It creeps if the pull changes direction, so never moor with it.',
    steps: ['Take a turn round the rail.', 'Cross over, and take a second turn.', 'Tuck the end under the crossing.'],
    strength: 62,
  },
  {
    name: 'Figure eight',
    use: 'A stopper that keeps a sheet from running out through its block, and does not jam as an overhand knot would.',
    steps: ['Make a bight and give it one extra twist.', 'Pass the end through from the front.', 'Leave a tail as long as your hand.'],
    strength: 75,
  },
  {
    name: 'Sheet bend',
    use: 'Joins two ropes of unlike thickness. Double it when one of them is slippery or much the thinner.',
    steps: ['Fold the thick rope into a bight.', 'Lead the thin one up through it and behind both legs.', 'Slip it beneath itself.'],
    strength: 50,
  },
  {
    name: 'Rolling hitch',
    use: 'Grips along a spar or a taut line, which lets you take the strain off a riding turn on a winch.',
    steps: ['Wrap twice toward the load.', 'Jam each wrap inside the last.', 'Finish with a half hitch on the far side.'],
    strength: 60,
  },
  {
    name: 'Reef knot',
    use: 'Binds a bundle or a shortened sail. It spills when one end is jerked, so it must never join two loaded lines.',
    steps: ['Cross left over right, and under.', 'Then right over left, and under.', 'See that both ends lie on one side.'],
    strength: 45,
  },
  {
    name: 'Alpine butterfly',
    use: 'Puts a loop in the middle of a rope without either end, and can isolate a chafed stretch until it is repaired.',
    steps: ['Wind three coils round your palm.', 'Lift the outer coil over the other two.', 'Draw it out beneath them.'],
    strength: 70,
  },
  {
    name: 'Eye splice',
    use: 'A permanent eye in three-strand rope, stronger than any knot, for anchor warps and dock lines.',
    steps: [
      'Unlay six turns and tape each strand.',
      'Tuck each against the lay, over one and under one.',
      'Repeat five times, then taper.',
    ],
    strength: 92,
  },
];

export const FIBRES: { name: string; about: string; pricePerMillimetre: number }[] = [
  { name: 'Manila', about: 'swells when wet and is kind to bare hands', pricePerMillimetre: 1.15 },
  { name: 'Hemp', about: 'is tarred by hand for traditional rigging', pricePerMillimetre: 1.9 },
  { name: 'Nylon', about: 'stretches to absorb the snatch of a swell', pricePerMillimetre: 1.45 },
  { name: 'Polyester', about: 'hardly stretches and shrugs off sunlight', pricePerMillimetre: 1.6 },
  { name: 'Polypropylene', about: 'floats, which keeps it clear of propellers', pricePerMillimetre: 0.65 },
  { name: 'Cotton', about: 'is soft enough for swings and curtain ties', pricePerMillimetre: 0.95 },
];

export const DIAMETERS: number[] = [6, 10, 14, 18];

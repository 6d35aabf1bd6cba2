<?xml version="1.0" encoding="utf-8"?>
<Levels>
  <Level1>
    <Description>
      <Line value="One each: a high diamond and a low one." />
    </Description>
    <Tips />
    <BallStartingPosition X="200" Y="700" />
    <SquareStartingPosition X="760" Y="700" />
    <Collectibles>
      <Collectible X="400" Y="460" />
      <Collectible X="1160" Y="728" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="200" height="40" X="1040" Y="656" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="30" />
  </Level1>
  <Level2>
    <Description>
      <Line value="Lift: the circle jumps from the rectangle's back." />
    </Description>
    <Tips />
    <BallStartingPosition X="300" Y="700" />
    <SquareStartingPosition X="800" Y="700" />
    <Collectibles>
      <Collectible X="640" Y="250" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles />
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level2>
  <Level3>
    <Description>
      <Line value="Upstairs, downstairs: each has a floor of its own." />
    </Description>
    <Tips />
    <BallStartingPosition X="140" Y="360" />
    <SquareStartingPosition X="1100" Y="700" />
    <Collectibles>
      <Collectible X="640" Y="130" />
      <Collectible X="1120" Y="360" />
      <Collectible X="640" Y="600" />
      <Collectible X="160" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="1200" height="32" X="40" Y="420" centered="false" />
      <Obstacle width="80" height="120" X="600" Y="300" centered="false" />
      <Obstacle width="80" height="244" X="320" Y="452" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level3>
  <Level4>
    <Description>
      <Line value="Colour gates: each passes the gate of its own colour." />
    </Description>
    <Tips />
    <BallStartingPosition X="780" Y="700" />
    <SquareStartingPosition X="500" Y="700" />
    <Collectibles>
      <Collectible X="120" Y="700" />
      <Collectible X="1160" Y="700" />
      <Collectible X="640" Y="440" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="48" height="720" X="260" Y="40" centered="false" />
    </GreenObstacles>
    <BlackObstacles />
    <YellowObstacles>
      <Obstacle width="48" height="720" X="972" Y="40" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level4>
  <Level5>
    <Description>
      <Line value="High shelf: too high for the circle alone." />
    </Description>
    <Tips />
    <BallStartingPosition X="420" Y="700" />
    <SquareStartingPosition X="660" Y="700" />
    <Collectibles>
      <Collectible X="1120" Y="320" />
      <Collectible X="120" Y="728" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="340" height="32" X="900" Y="380" centered="false" />
      <Obstacle width="200" height="40" X="40" Y="656" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="80" />
  </Level5>
  <Level6>
    <Description>
      <Line value="Parting: the rectangle takes the chimney, and the circle the roof." />
    </Description>
    <Tips />
    <BallStartingPosition X="760" Y="280" />
    <SquareStartingPosition X="300" Y="280" />
    <Collectibles>
      <Collectible X="1120" Y="120" />
      <Collectible X="900" Y="280" />
      <Collectible X="616" Y="440" />
      <Collectible X="200" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="540" height="180" X="40" Y="340" centered="false" />
      <Obstacle width="588" height="180" X="652" Y="340" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level6>
  <Level7>
    <Description>
      <Line value="Harvest: nine diamonds to share." />
    </Description>
    <Tips />
    <BallStartingPosition X="520" Y="700" />
    <SquareStartingPosition X="760" Y="700" />
    <Collectibles>
      <Collectible X="120" Y="728" />
      <Collectible X="300" Y="720" />
      <Collectible X="140" Y="440" />
      <Collectible X="420" Y="420" />
      <Collectible X="640" Y="250" />
      <Collectible X="860" Y="420" />
      <Collectible X="1140" Y="440" />
      <Collectible X="980" Y="720" />
      <Collectible X="1160" Y="728" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="180" height="176" X="40" Y="520" centered="false" />
      <Obstacle width="180" height="176" X="1060" Y="520" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="120" />
  </Level7>
  <Level8>
    <Description>
      <Line value="Ledges first: both must finish upstairs before they drop." />
    </Description>
    <Tips />
    <BallStartingPosition X="360" Y="240" />
    <SquareStartingPosition X="920" Y="240" />
    <Collectibles>
      <Collectible X="100" Y="240" />
      <Collectible X="1180" Y="240" />
      <Collectible X="640" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="420" height="32" X="40" Y="300" centered="false" />
      <Obstacle width="420" height="32" X="820" Y="300" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="70" />
  </Level8>
  <Level9>
    <Description>
      <Line value="Over the wall: the circle needs a leg up." />
    </Description>
    <Tips />
    <BallStartingPosition X="360" Y="700" />
    <SquareStartingPosition X="580" Y="700" />
    <Collectibles>
      <Collectible X="1080" Y="700" />
      <Collectible X="140" Y="728" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="48" height="380" X="800" Y="380" centered="false" />
      <Obstacle width="200" height="40" X="40" Y="656" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="80" />
  </Level9>
  <Level10>
    <Description>
      <Line value="Help from above: the rectangle comes down to give a lift." />
    </Description>
    <Tips />
    <BallStartingPosition X="1100" Y="700" />
    <SquareStartingPosition X="300" Y="240" />
    <Collectibles>
      <Collectible X="120" Y="260" />
      <Collectible X="860" Y="250" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="400" height="32" X="40" Y="300" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="80" />
  </Level10>
  <Level11>
    <Description>
      <Line value="Two floors in one: yellow carries the rectangle, and green the circle." />
    </Description>
    <Tips />
    <BallStartingPosition X="200" Y="700" />
    <SquareStartingPosition X="140" Y="280" />
    <Collectibles>
      <Collectible X="560" Y="300" />
      <Collectible X="720" Y="440" />
      <Collectible X="1160" Y="720" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="640" height="32" X="40" Y="340" centered="false" />
    </GreenObstacles>
    <BlackObstacles />
    <YellowObstacles>
      <Obstacle width="400" height="32" X="600" Y="500" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level11>
  <Level12>
    <Description>
      <Line value="Lift and lift again: two high diamonds, far apart." />
    </Description>
    <Tips />
    <BallStartingPosition X="120" Y="700" />
    <SquareStartingPosition X="400" Y="700" />
    <Collectibles>
      <Collectible X="320" Y="250" />
      <Collectible X="960" Y="250" />
      <Collectible X="640" Y="728" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="160" height="40" X="560" Y="656" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="100" />
  </Level12>
  <Level13>
    <Description>
      <Line value="One good turn: the rectangle lifts the circle, and the circle boosts it up the step." />
    </Description>
    <Tips />
    <BallStartingPosition X="120" Y="700" />
    <SquareStartingPosition X="320" Y="700" />
    <Collectibles>
      <Collectible X="400" Y="140" />
      <Collectible X="1160" Y="590" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="400" height="136" X="840" Y="624" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="32" height="584" X="1040" Y="40" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="90" />
  </Level13>
  <Level14>
    <Description>
      <Line value="Stepping stone: the circle knocks the rectangle across the gap, then drops to its own diamond." />
    </Description>
    <Tips />
    <BallStartingPosition X="720" Y="440" />
    <SquareStartingPosition X="160" Y="300" />
    <Collectibles>
      <Collectible X="1160" Y="320" />
      <Collectible X="1160" Y="720" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="32" height="368" X="1000" Y="392" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="440" height="32" X="40" Y="360" centered="false" />
      <Obstacle width="424" height="32" X="816" Y="360" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="480" height="32" X="400" Y="504" centered="false" />
      <Obstacle width="32" height="320" X="1000" Y="40" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level14>
  <Level15>
    <Description>
      <Line value="Ferry: the rectangle carries the circle to its jump, then drops through the gap." />
    </Description>
    <Tips />
    <BallStartingPosition X="160" Y="280" />
    <SquareStartingPosition X="160" Y="370" />
    <Collectibles>
      <Collectible X="1140" Y="110" />
      <Collectible X="640" Y="720" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="480" height="32" X="40" Y="420" centered="false" />
      <Obstacle width="640" height="32" X="600" Y="420" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="480" height="230" X="360" Y="40" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="32" height="140" X="440" Y="620" centered="false" />
      <Obstacle width="32" height="140" X="808" Y="620" centered="false" />
      <Obstacle width="336" height="32" X="472" Y="620" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="90" />
  </Level15>
  <Level16>
    <Description>
      <Line value="Loft and cellar: a lift takes the circle up, and only the flat rectangle gets in below." />
    </Description>
    <Tips />
    <BallStartingPosition X="640" Y="700" />
    <SquareStartingPosition X="860" Y="700" />
    <Collectibles>
      <Collectible X="120" Y="250" />
      <Collectible X="120" Y="728" />
      <Collectible X="1120" Y="150" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="300" height="32" X="40" Y="300" centered="false" />
      <Obstacle width="360" height="136" X="40" Y="560" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="90" />
  </Level16>
</Levels>

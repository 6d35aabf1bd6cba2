<?xml version="1.0" encoding="utf-8"?>
<Levels>
  <Level1>
    <Description>
      <Line value="First roll: roll right, and jump for the high one." />
    </Description>
    <Tips />
    <BallStartingPosition X="200" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="500" Y="700" />
      <Collectible X="800" Y="480" />
      <Collectible X="1100" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles />
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="30" />
  </Level1>
  <Level2>
    <Description>
      <Line value="Hurdles: each is higher than the last." />
    </Description>
    <Tips />
    <BallStartingPosition X="140" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="424" Y="440" />
      <Collectible X="620" Y="700" />
      <Collectible X="1080" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="48" height="160" X="400" Y="600" centered="false" />
      <Obstacle width="48" height="240" X="800" Y="520" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="45" />
  </Level2>
  <Level3>
    <Description>
      <Line value="Stepping stones: three jumps to the top." />
    </Description>
    <Tips />
    <BallStartingPosition X="120" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="460" Y="500" />
      <Collectible X="800" Y="340" />
      <Collectible X="1140" Y="180" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="240" height="32" X="340" Y="560" centered="false" />
      <Obstacle width="240" height="32" X="680" Y="400" centered="false" />
      <Obstacle width="240" height="32" X="1000" Y="240" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level3>
  <Level4>
    <Description>
      <Line value="The near one last: the shelf is too high to regain." />
    </Description>
    <Tips />
    <BallStartingPosition X="320" Y="280" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="140" Y="460" />
      <Collectible X="960" Y="260" />
      <Collectible X="700" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="780" height="32" X="240" Y="340" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level4>
  <Level5>
    <Description>
      <Line value="Towers: the pits are too deep to leave." />
    </Description>
    <Tips />
    <BallStartingPosition X="120" Y="320" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="460" Y="130" />
      <Collectible X="700" Y="320" />
      <Collectible X="1140" Y="320" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="320" height="380" X="40" Y="380" centered="false" />
      <Obstacle width="240" height="380" X="580" Y="380" centered="false" />
      <Obstacle width="220" height="380" X="1020" Y="380" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="45" />
  </Level5>
  <Level6>
    <Description>
      <Line value="Yellow is air: stand on green, and pass through yellow." />
    </Description>
    <Tips />
    <BallStartingPosition X="140" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="480" Y="700" />
      <Collectible X="760" Y="460" />
      <Collectible X="1120" Y="240" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="48" height="720" X="320" Y="40" centered="false" />
      <Obstacle width="240" height="32" X="1000" Y="380" centered="false" />
    </GreenObstacles>
    <BlackObstacles />
    <YellowObstacles>
      <Obstacle width="280" height="32" X="640" Y="520" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level6>
  <Level7>
    <Description>
      <Line value="Orchard: nine diamonds among the branches." />
    </Description>
    <Tips />
    <BallStartingPosition X="640" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="120" Y="480" />
      <Collectible X="200" Y="220" />
      <Collectible X="420" Y="700" />
      <Collectible X="640" Y="460" />
      <Collectible X="640" Y="130" />
      <Collectible X="860" Y="700" />
      <Collectible X="1160" Y="480" />
      <Collectible X="1080" Y="220" />
      <Collectible X="1160" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="220" height="28" X="40" Y="540" centered="false" />
      <Obstacle width="280" height="28" X="500" Y="520" centered="false" />
      <Obstacle width="220" height="28" X="1020" Y="540" centered="false" />
      <Obstacle width="240" height="28" X="520" Y="240" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="120" />
  </Level7>
  <Level8>
    <Description>
      <Line value="The well: go down it last." />
    </Description>
    <Tips />
    <BallStartingPosition X="280" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="100" Y="700" />
      <Collectible X="560" Y="420" />
      <Collectible X="1150" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="360" height="140" X="400" Y="500" centered="false" />
      <Obstacle width="160" height="380" X="900" Y="380" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level8>
  <Level9>
    <Description>
      <Line value="Tower stairs: climb from side to side." />
    </Description>
    <Tips />
    <BallStartingPosition X="200" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="1100" Y="480" />
      <Collectible X="300" Y="260" />
      <Collectible X="1120" Y="100" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="520" height="28" X="720" Y="560" centered="false" />
      <Obstacle width="440" height="28" X="160" Y="360" centered="false" />
      <Obstacle width="440" height="28" X="800" Y="200" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="80" />
  </Level9>
  <Level10>
    <Description>
      <Line value="The cup: drop in, and jump out again." />
    </Description>
    <Tips />
    <BallStartingPosition X="200" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="640" Y="480" />
      <Collectible X="1140" Y="700" />
      <Collectible X="140" Y="420" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="280" height="28" X="500" Y="540" centered="false" />
      <Obstacle width="28" height="108" X="472" Y="460" centered="false" />
      <Obstacle width="28" height="108" X="780" Y="460" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level10>
  <Level11>
    <Description>
      <Line value="Letterboxes: jump the slot before dropping through it." />
    </Description>
    <Tips />
    <BallStartingPosition X="160" Y="200" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="1140" Y="200" />
      <Collectible X="140" Y="450" />
      <Collectible X="900" Y="700" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="700" height="28" X="40" Y="260" centered="false" />
      <Obstacle width="370" height="28" X="870" Y="260" centered="false" />
      <Obstacle width="300" height="28" X="40" Y="510" centered="false" />
      <Obstacle width="770" height="28" X="470" Y="510" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="70" />
  </Level11>
  <Level12>
    <Description>
      <Line value="Rainbow: ten diamonds, most of them taken in flight." />
    </Description>
    <Tips />
    <BallStartingPosition X="100" Y="700" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="240" Y="620" />
      <Collectible X="320" Y="500" />
      <Collectible X="420" Y="410" />
      <Collectible X="540" Y="350" />
      <Collectible X="740" Y="350" />
      <Collectible X="860" Y="410" />
      <Collectible X="960" Y="500" />
      <Collectible X="1040" Y="620" />
      <Collectible X="640" Y="700" />
      <Collectible X="640" Y="180" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="160" height="28" X="560" Y="480" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="90" />
  </Level12>
</Levels>

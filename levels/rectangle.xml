<?xml version="1.0" encoding="utf-8"?>
<Levels>
  <Level1>
    <Description>
      <Line value="First slide: slide right, and stretch for the high one." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="200" Y="700" />
    <Collectibles>
      <Collectible X="500" Y="720" />
      <Collectible X="800" Y="600" />
      <Collectible X="1100" Y="720" />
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
      <Line value="Low doors: flatten to pass, and stand tall between them." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="140" Y="700" />
    <Collectibles>
      <Collectible X="680" Y="600" />
      <Collectible X="880" Y="728" />
      <Collectible X="1130" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="160" height="296" X="400" Y="400" centered="false" />
      <Obstacle width="160" height="296" X="800" Y="400" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="45" />
  </Level2>
  <Level3>
    <Description>
      <Line value="The near one last: there is no way back onto the shelf." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="320" Y="460" />
    <Collectibles>
      <Collectible X="120" Y="720" />
      <Collectible X="1020" Y="480" />
      <Collectible X="640" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="860" height="32" X="220" Y="520" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level3>
  <Level4>
    <Description>
      <Line value="Terraces: nine diamonds on three floors." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="280" Y="160" />
    <Collectibles>
      <Collectible X="100" Y="180" />
      <Collectible X="680" Y="180" />
      <Collectible X="1160" Y="430" />
      <Collectible X="760" Y="320" />
      <Collectible X="420" Y="430" />
      <Collectible X="120" Y="720" />
      <Collectible X="520" Y="600" />
      <Collectible X="820" Y="720" />
      <Collectible X="1160" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="880" height="28" X="40" Y="220" centered="false" />
      <Obstacle width="940" height="28" X="300" Y="470" centered="false" />
      <Obstacle width="80" height="116" X="460" Y="40" centered="false" />
      <Obstacle width="64" height="198" X="960" Y="498" centered="false" />
      <Obstacle width="64" height="100" X="560" Y="248" centered="false" />
      <Obstacle width="64" height="110" X="640" Y="498" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="100" />
  </Level4>
  <Level5>
    <Description>
      <Line value="Mind the gap: cross it flat, then come back and drop through." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="140" Y="340" />
    <Collectibles>
      <Collectible X="1100" Y="360" />
      <Collectible X="540" Y="600" />
      <Collectible X="200" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="440" height="32" X="40" Y="400" centered="false" />
      <Obstacle width="640" height="32" X="600" Y="400" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level5>
  <Level6>
    <Description>
      <Line value="Chimney: only a thin rectangle fits." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="400" Y="240" />
    <Collectibles>
      <Collectible X="200" Y="260" />
      <Collectible X="620" Y="430" />
      <Collectible X="1040" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="540" height="220" X="40" Y="300" centered="false" />
      <Obstacle width="580" height="220" X="660" Y="300" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level6>
  <Level7>
    <Description>
      <Line value="Green is air: walk on yellow, and pass through green." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="140" Y="340" />
    <Collectibles>
      <Collectible X="600" Y="360" />
      <Collectible X="850" Y="600" />
      <Collectible X="160" Y="720" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="700" height="32" X="40" Y="400" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="280" height="32" X="960" Y="400" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="48" height="200" X="400" Y="200" centered="false" />
      <Obstacle width="220" height="32" X="740" Y="400" centered="false" />
      <Obstacle width="48" height="328" X="480" Y="432" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level7>
  <Level8>
    <Description>
      <Line value="Pagoda: nine diamonds, and every floor must be cleared before the next." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="600" Y="140" />
    <Collectibles>
      <Collectible X="480" Y="160" />
      <Collectible X="800" Y="160" />
      <Collectible X="280" Y="410" />
      <Collectible X="640" Y="300" />
      <Collectible X="1000" Y="410" />
      <Collectible X="100" Y="720" />
      <Collectible X="420" Y="720" />
      <Collectible X="860" Y="600" />
      <Collectible X="1180" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="440" height="28" X="420" Y="200" centered="false" />
      <Obstacle width="840" height="28" X="220" Y="450" centered="false" />
      <Obstacle width="80" height="218" X="600" Y="478" centered="false" />
      <Obstacle width="96" height="28" X="40" Y="260" centered="false" />
      <Obstacle width="96" height="28" X="1144" Y="260" centered="false" />
      <Obstacle width="48" height="100" X="280" Y="478" centered="false" />
      <Obstacle width="48" height="100" X="952" Y="478" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="100" />
  </Level8>
  <Level9>
    <Description>
      <Line value="Stairs: take a run at each step." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="120" Y="700" />
    <Collectibles>
      <Collectible X="560" Y="696" />
      <Collectible X="820" Y="672" />
      <Collectible X="1140" Y="540" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="260" height="24" X="440" Y="736" centered="false" />
      <Obstacle width="260" height="48" X="700" Y="712" centered="false" />
      <Obstacle width="280" height="72" X="960" Y="688" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level9>
  <Level10>
    <Description>
      <Line value="Leap: only speed reaches the far ledge." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="120" Y="240" />
    <Collectibles>
      <Collectible X="420" Y="260" />
      <Collectible X="1160" Y="420" />
      <Collectible X="300" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="560" height="32" X="40" Y="300" centered="false" />
      <Obstacle width="460" height="32" X="780" Y="460" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level10>
  <Level11>
    <Description>
      <Line value="Two pits: fetch the left diamond, but fall to the right." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="700" Y="200" />
    <Collectibles>
      <Collectible X="400" Y="220" />
      <Collectible X="1140" Y="720" />
      <Collectible X="780" Y="600" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="640" height="32" X="320" Y="260" centered="false" />
      <Obstacle width="48" height="468" X="600" Y="292" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="50" />
  </Level11>
  <Level12>
    <Description>
      <Line value="Switchbacks: twelve diamonds on the long way down." />
    </Description>
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="120" Y="140" />
    <Collectibles>
      <Collectible X="360" Y="160" />
      <Collectible X="640" Y="100" />
      <Collectible X="920" Y="160" />
      <Collectible X="920" Y="350" />
      <Collectible X="640" Y="290" />
      <Collectible X="360" Y="350" />
      <Collectible X="360" Y="540" />
      <Collectible X="640" Y="480" />
      <Collectible X="920" Y="540" />
      <Collectible X="920" Y="720" />
      <Collectible X="640" Y="670" />
      <Collectible X="200" Y="720" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="1000" height="24" X="40" Y="200" centered="false" />
      <Obstacle width="1000" height="24" X="240" Y="390" centered="false" />
      <Obstacle width="1000" height="24" X="40" Y="580" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="120" />
  </Level12>
</Levels>

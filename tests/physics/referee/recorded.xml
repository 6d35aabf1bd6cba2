<?xml version="1.0" encoding="utf-8"?>
<Levels>
  <Level1>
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
  </Level1>
  <Level2>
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
  </Level2>
  <Level3>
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
  </Level3>
  <Level4>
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
  </Level4>
  <Level5>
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
  </Level5>
  <Level6>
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
  </Level6>
  <Level7>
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
  </Level7>
  <Level8>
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
  </Level8>
  <Level9>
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
  </Level9>
  <Level10>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="1153.6785391567223" Y="607.2508029379884" />
    <Collectibles>
      <Collectible X="1019" Y="552" />
      <Collectible X="1296" Y="547" />
      <Collectible X="1139" Y="435" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="80" height="40" X="280" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="320" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level10>
  <Level11>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="405" Y="556" />
    <Collectibles>
      <Collectible X="250" Y="478" />
      <Collectible X="383" Y="514" />
      <Collectible X="409" Y="547" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="102" height="71" X="347" Y="610" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="200" height="16" X="160" Y="610" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="55" height="80" X="524" Y="651" centered="false" />
      <Obstacle width="80" height="20" X="344" Y="610" centered="false" />
      <Obstacle width="120" height="40" X="560" Y="610" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level11>
  <Level12>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="833" Y="565" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="180" height="30" X="801" Y="395" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="35" height="200" X="686" Y="534" centered="false" />
      <Obstacle width="145" height="24" X="683" Y="610" centered="false" />
      <Obstacle width="80" height="40" X="40" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="1000" Y="40" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="35" height="200" X="904" Y="519" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level12>
  <Level13>
    <Description />
    <Tips />
    <BallStartingPosition X="809.4043513455343" Y="609.8684683676349" />
    <SquareStartingPosition X="800.9585290942704" Y="709.6224851799966" />
    <Collectibles>
      <Collectible X="866" Y="588" />
      <Collectible X="760" Y="524" />
      <Collectible X="906" Y="481" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="80" height="40" X="880" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="840" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="880" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="440" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="880" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="440" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="720" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="920" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="40" height="160" X="708.918990404883" Y="656.25" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level13>
  <Level14>
    <Description />
    <Tips />
    <BallStartingPosition X="1073.836343232637" Y="717.6753663016011" />
    <SquareStartingPosition X="1170.0266971150618" Y="709.8465841182109" />
    <Collectibles>
      <Collectible X="1005" Y="581" />
      <Collectible X="1090" Y="526" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="240" height="31" X="1070.3029175030517" Y="478.25" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level14>
  <Level15>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="110" Y="670" />
    <Collectibles>
      <Collectible X="-28" Y="524" />
      <Collectible X="75" Y="576" />
      <Collectible X="16" Y="463" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles />
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level15>
  <Level16>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="635" Y="451" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="200" height="16" X="454" Y="574" centered="false" />
      <Obstacle width="49" height="8" X="781" Y="574" centered="false" />
      <Obstacle width="27" height="83" X="796" Y="706" centered="false" />
      <Obstacle width="8" height="42" X="712" Y="574" centered="false" />
      <Obstacle width="41" height="44" X="644" Y="574" centered="false" />
      <Obstacle width="80" height="40" X="520" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="480" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level16>
  <Level17>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="332" Y="707" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="180" height="30" X="282" Y="554" centered="false" />
      <Obstacle width="35" height="200" X="415" Y="607" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level17>
  <Level18>
    <Description />
    <Tips />
    <BallStartingPosition X="832" Y="716" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="764" Y="660" />
      <Collectible X="880" Y="679" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="40" height="160" X="726" Y="687" centered="false" />
      <Obstacle width="40" height="160" X="898" Y="626" centered="false" />
      <Obstacle width="200" height="30" X="732" Y="604" centered="false" />
      <Obstacle width="80" height="40" X="80" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="320" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="480" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="1120" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="480" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="1160" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="1080" Y="40" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level18>
  <Level19>
    <Description />
    <Tips />
    <BallStartingPosition X="410.492224329418" Y="717.4894266519956" />
    <SquareStartingPosition X="312.1962472318391" Y="709.9220519388189" />
    <Collectibles>
      <Collectible X="221" Y="640" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="240" height="31" X="212.09767979808652" Y="389.25" centered="false" />
    </GreenObstacles>
    <BlackObstacles />
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level19>
  <Level20>
    <Description />
    <Tips />
    <BallStartingPosition X="1055.0167840120048" Y="654.1419889283931" />
    <SquareStartingPosition X="1180.4333482169145" Y="651.2997602241859" />
    <Collectibles>
      <Collectible X="1034" Y="439" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="80" height="40" X="680" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="360" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="520" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="800" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="680" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="40" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="960" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="1040" Y="40" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level20>
  <Level21>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="713" Y="579" />
    <Collectibles>
      <Collectible X="784" Y="441" />
      <Collectible X="597" Y="396" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="108" height="64" X="757" Y="646" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="200" height="16" X="475" Y="624" centered="false" />
      <Obstacle width="10" height="68" X="777" Y="729" centered="false" />
      <Obstacle width="80" height="40" X="160" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="600" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="360" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="1000" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="640" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="280" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="400" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="160" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="67" height="45" X="685" Y="624" centered="false" />
      <Obstacle width="35" height="18" X="744" Y="624" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
  </Level21>
  <Level22>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="646" Y="716" />
    <Collectibles>
      <Collectible X="658" Y="715" />
      <Collectible X="650" Y="600" />
      <Collectible X="499" Y="594" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="180" height="30" X="536" Y="557" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="80" height="40" X="1160" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="520" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="960" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="1080" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="280" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="1160" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="640" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="320" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="960" Y="40" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level22>
  <Level23>
    <Description />
    <Tips />
    <BallStartingPosition X="803" Y="716" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="40" height="160" X="709" Y="647" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="40" height="160" X="857" Y="744" centered="false" />
      <Obstacle width="80" height="40" X="600" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="120" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="360" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="960" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="520" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="440" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="160" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="520" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="560" Y="40" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level23>
  <Level24>
    <Description />
    <Tips />
    <BallStartingPosition X="1170" Y="712" />
    <SquareStartingPosition X="1131" Y="591" />
    <Collectibles>
      <Collectible X="1232" Y="587" />
      <Collectible X="1098" Y="505" />
      <Collectible X="1328" Y="606" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="240" height="31" X="1070" Y="412" centered="false" />
      <Obstacle width="80" height="40" X="640" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="40" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="1000" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="320" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="480" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="680" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="240" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="80" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="600" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level24>
  <Level25>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="104" Y="655" />
    <Collectibles>
      <Collectible X="148" Y="468" />
      <Collectible X="223" Y="456" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles />
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level25>
  <Level26>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="666" Y="601" />
    <Collectibles>
      <Collectible X="632" Y="515" />
      <Collectible X="651" Y="508" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles>
      <Obstacle width="75" height="69" X="772" Y="659" centered="false" />
    </GreenObstacles>
    <BlackObstacles>
      <Obstacle width="200" height="101" X="473" Y="659" centered="false" />
      <Obstacle width="92" height="16" X="817" Y="659" centered="false" />
      <Obstacle width="80" height="40" X="480" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="320" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles>
      <Obstacle width="29" height="81" X="809" Y="724" centered="false" />
    </YellowObstacles>
    <GreenElevators />
    <OrangeElevators />
  </Level26>
  <Level27>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="792" Y="561" />
    <Collectibles>
      <Collectible X="725" Y="419" />
      <Collectible X="966" Y="418" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="180" height="30" X="723" Y="474" centered="false" />
      <Obstacle width="35" height="200" X="886" Y="564" centered="false" />
      <Obstacle width="169" height="24" X="642" Y="610" centered="false" />
      <Obstacle width="80" height="40" X="120" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="120" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level27>
  <Level28>
    <Description />
    <Tips />
    <BallStartingPosition X="703" Y="716" />
    <SquareStartingPosition X="-1000" Y="-1000" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="200" height="30" X="603" Y="614" centered="false" />
      <Obstacle width="40" height="160" X="766" Y="681" centered="false" />
      <Obstacle width="40" height="160" X="600" Y="625" centered="false" />
      <Obstacle width="80" height="40" X="920" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="1000" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="80" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="200" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="480" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="280" Y="40" centered="false" />
      <Obstacle width="80" height="40" X="440" Y="80" centered="false" />
      <Obstacle width="80" height="40" X="640" Y="80" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level28>
  <Level29>
    <Description />
    <Tips />
    <BallStartingPosition X="1127" Y="594" />
    <SquareStartingPosition X="1170" Y="712" />
    <Collectibles>
      <Collectible X="1162" Y="613" />
      <Collectible X="1116" Y="646" />
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="240" height="31" X="1070" Y="392" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level29>
</Levels>

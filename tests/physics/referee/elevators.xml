<?xml version="1.0" encoding="utf-8"?>
<Levels>
  <Level1>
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
    <GreenElevators>
      <Elevator width="110" height="28" startX="962.7" startY="621.9" endX="1009.7" endY="621.9" collNeeded="0" repeatMov="true" direction="Horizontal-Right" />
      <Elevator width="193" height="82" startX="1217.7" startY="563.7" endX="1119.7" endY="563.7" collNeeded="0" repeatMov="true" direction="Horizontal-Left" />
    </GreenElevators>
    <OrangeElevators />
  </Level1>
  <Level2>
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
    <GreenElevators>
      <Elevator width="162" height="68" startX="337.3" startY="426" endX="337.3" endY="535" collNeeded="1" repeatMov="false" direction="Vertical-Down" />
    </GreenElevators>
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level2>
  <Level3>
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
    <GreenElevators>
      <Elevator width="56" height="36" startX="782.6" startY="634" endX="782.6" endY="506" collNeeded="0" repeatMov="false" direction="Vertical-Up" />
      <Elevator width="81" height="48" startX="764.2" startY="463" endX="764.2" endY="575" collNeeded="0" repeatMov="false" direction="Vertical-Down" />
      <Elevator width="139" height="116" startX="902" startY="527.9" endX="877" endY="527.9" collNeeded="1" repeatMov="true" direction="Horizontal-Left" />
    </GreenElevators>
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level3>
  <Level4>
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
    <GreenElevators>
      <Elevator width="138" height="77" startX="726.2" startY="795.6" endX="726.2" endY="674.6" collNeeded="0" repeatMov="true" direction="Vertical-Up" />
      <Elevator width="95" height="63" startX="766.5" startY="557.6" endX="766.5" endY="691.6" collNeeded="0" repeatMov="true" direction="Vertical-Down" />
    </GreenElevators>
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level4>
  <Level5>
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
    <OrangeElevators>
      <Elevator width="73" height="63" startX="1058" startY="772.7" endX="1058" endY="729.7" collNeeded="0" repeatMov="false" direction="Vertical-Up" />
      <Elevator width="52" height="39" startX="1037.3" startY="621.7" endX="1037.3" endY="757.7" collNeeded="0" repeatMov="true" direction="Vertical-Down" />
    </OrangeElevators>
    <TimeLimit value="60" />
  </Level5>
  <Level6>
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
    <GreenElevators>
      <Elevator width="166" height="101" startX="-127" startY="600.2" endX="-31" endY="600.2" collNeeded="0" repeatMov="true" direction="Horizontal-Right" />
      <Elevator width="73" height="24" startX="199" startY="631.3" endX="183" endY="631.3" collNeeded="1" repeatMov="true" direction="Horizontal-Left" />
    </GreenElevators>
    <OrangeElevators />
    <TimeLimit value="2" />
  </Level6>
  <Level7>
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
    <GreenElevators>
      <Elevator width="133" height="21" startX="557.9" startY="516" endX="557.9" endY="364" collNeeded="0" repeatMov="false" direction="Vertical-Up" />
      <Elevator width="170" height="29" startX="538.4" startY="528" endX="538.4" endY="516" collNeeded="0" repeatMov="false" direction="Vertical-Up" />
    </GreenElevators>
    <OrangeElevators />
  </Level7>
  <Level8>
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
    <GreenElevators>
      <Elevator width="65" height="48" startX="417" startY="686.5" endX="398" endY="686.5" collNeeded="1" repeatMov="true" direction="Horizontal-Left" />
    </GreenElevators>
    <OrangeElevators />
    <TimeLimit value="60" />
  </Level8>
  <Level9>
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
    <OrangeElevators>
      <Elevator width="40" height="110" startX="890" startY="673.7" endX="873" endY="673.7" collNeeded="0" repeatMov="false" direction="Horizontal-Left" />
      <Elevator width="191" height="21" startX="918" startY="704.6" endX="830" endY="704.6" collNeeded="0" repeatMov="true" direction="Horizontal-Left" />
      <Elevator width="116" height="64" startX="752.9" startY="774" endX="752.9" endY="745" collNeeded="0" repeatMov="false" direction="Vertical-Up" />
    </OrangeElevators>
  </Level9>
  <Level10>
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
    <OrangeElevators>
      <Elevator width="39" height="114" startX="286.5" startY="683.1" endX="413.5" endY="683.1" collNeeded="0" repeatMov="true" direction="Horizontal-Right" />
    </OrangeElevators>
    <TimeLimit value="2" />
  </Level10>
</Levels>

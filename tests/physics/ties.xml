<?xml version="1.0" encoding="utf-8"?>
<Levels>
  <Level1>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="480" Y="545" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="14" height="20" X="300" Y="600" centered="false" />
      <Obstacle width="14" height="21" X="314" Y="600" centered="false" />
      <Obstacle width="14" height="22" X="328" Y="600" centered="false" />
      <Obstacle width="14" height="23" X="342" Y="600" centered="false" />
      <Obstacle width="14" height="24" X="356" Y="600" centered="false" />
      <Obstacle width="14" height="25" X="370" Y="600" centered="false" />
      <Obstacle width="14" height="26" X="384" Y="600" centered="false" />
      <Obstacle width="14" height="27" X="398" Y="600" centered="false" />
      <Obstacle width="14" height="28" X="412" Y="600" centered="false" />
      <Obstacle width="14" height="29" X="426" Y="600" centered="false" />
      <Obstacle width="14" height="30" X="440" Y="600" centered="false" />
      <Obstacle width="14" height="31" X="454" Y="600" centered="false" />
      <Obstacle width="14" height="32" X="468" Y="600" centered="false" />
      <Obstacle width="14" height="33" X="482" Y="600" centered="false" />
      <Obstacle width="14" height="34" X="496" Y="600" centered="false" />
      <Obstacle width="14" height="35" X="510" Y="600" centered="false" />
      <Obstacle width="14" height="36" X="524" Y="600" centered="false" />
      <Obstacle width="14" height="37" X="538" Y="600" centered="false" />
      <Obstacle width="14" height="38" X="552" Y="600" centered="false" />
      <Obstacle width="14" height="39" X="566" Y="600" centered="false" />
      <Obstacle width="14" height="40" X="580" Y="600" centered="false" />
      <Obstacle width="14" height="41" X="594" Y="600" centered="false" />
      <Obstacle width="14" height="42" X="608" Y="600" centered="false" />
      <Obstacle width="14" height="43" X="622" Y="600" centered="false" />
      <Obstacle width="14" height="44" X="636" Y="600" centered="false" />
      <Obstacle width="14" height="45" X="650" Y="600" centered="false" />
      <Obstacle width="14" height="46" X="664" Y="600" centered="false" />
      <Obstacle width="14" height="47" X="678" Y="600" centered="false" />
      <Obstacle width="14" height="48" X="692" Y="600" centered="false" />
      <Obstacle width="14" height="49" X="706" Y="600" centered="false" />
      <Obstacle width="14" height="50" X="720" Y="600" centered="false" />
      <Obstacle width="14" height="51" X="734" Y="600" centered="false" />
      <Obstacle width="14" height="52" X="748" Y="600" centered="false" />
      <Obstacle width="14" height="53" X="762" Y="600" centered="false" />
      <Obstacle width="14" height="54" X="776" Y="600" centered="false" />
      <Obstacle width="14" height="55" X="790" Y="600" centered="false" />
      <Obstacle width="14" height="56" X="804" Y="600" centered="false" />
      <Obstacle width="14" height="57" X="818" Y="600" centered="false" />
      <Obstacle width="14" height="58" X="832" Y="600" centered="false" />
      <Obstacle width="14" height="59" X="846" Y="600" centered="false" />
      <Obstacle width="14" height="60" X="860" Y="600" centered="false" />
      <Obstacle width="14" height="61" X="874" Y="600" centered="false" />
      <Obstacle width="14" height="62" X="888" Y="600" centered="false" />
      <Obstacle width="14" height="63" X="902" Y="600" centered="false" />
      <Obstacle width="14" height="64" X="916" Y="600" centered="false" />
      <Obstacle width="14" height="65" X="930" Y="600" centered="false" />
      <Obstacle width="14" height="66" X="944" Y="600" centered="false" />
      <Obstacle width="14" height="67" X="958" Y="600" centered="false" />
      <Obstacle width="14" height="68" X="972" Y="600" centered="false" />
      <Obstacle width="14" height="69" X="986" Y="600" centered="false" />
      <Obstacle width="40" height="5" X="1100" Y="60" centered="false" />
      <Obstacle width="41" height="5" X="1100" Y="66" centered="false" />
      <Obstacle width="42" height="5" X="1100" Y="72" centered="false" />
      <Obstacle width="43" height="5" X="1100" Y="78" centered="false" />
      <Obstacle width="44" height="5" X="1100" Y="84" centered="false" />
      <Obstacle width="45" height="5" X="1100" Y="90" centered="false" />
      <Obstacle width="46" height="5" X="1100" Y="96" centered="false" />
      <Obstacle width="47" height="5" X="1100" Y="102" centered="false" />
      <Obstacle width="48" height="5" X="1100" Y="108" centered="false" />
      <Obstacle width="49" height="5" X="1100" Y="114" centered="false" />
      <Obstacle width="50" height="5" X="1100" Y="120" centered="false" />
      <Obstacle width="51" height="5" X="1100" Y="126" centered="false" />
      <Obstacle width="52" height="5" X="1100" Y="132" centered="false" />
      <Obstacle width="53" height="5" X="1100" Y="138" centered="false" />
      <Obstacle width="54" height="5" X="1100" Y="144" centered="false" />
      <Obstacle width="55" height="5" X="1100" Y="150" centered="false" />
      <Obstacle width="56" height="5" X="1100" Y="156" centered="false" />
      <Obstacle width="57" height="5" X="1100" Y="162" centered="false" />
      <Obstacle width="58" height="5" X="1100" Y="168" centered="false" />
      <Obstacle width="59" height="5" X="1100" Y="174" centered="false" />
      <Obstacle width="60" height="5" X="1100" Y="180" centered="false" />
      <Obstacle width="61" height="5" X="1100" Y="186" centered="false" />
      <Obstacle width="62" height="5" X="1100" Y="192" centered="false" />
      <Obstacle width="63" height="5" X="1100" Y="198" centered="false" />
      <Obstacle width="64" height="5" X="1100" Y="204" centered="false" />
      <Obstacle width="65" height="5" X="1100" Y="210" centered="false" />
      <Obstacle width="66" height="5" X="1100" Y="216" centered="false" />
      <Obstacle width="67" height="5" X="1100" Y="222" centered="false" />
      <Obstacle width="68" height="5" X="1100" Y="228" centered="false" />
      <Obstacle width="69" height="5" X="1100" Y="234" centered="false" />
      <Obstacle width="70" height="5" X="1100" Y="240" centered="false" />
      <Obstacle width="71" height="5" X="1100" Y="246" centered="false" />
      <Obstacle width="72" height="5" X="1100" Y="252" centered="false" />
      <Obstacle width="73" height="5" X="1100" Y="258" centered="false" />
      <Obstacle width="74" height="5" X="1100" Y="264" centered="false" />
      <Obstacle width="75" height="5" X="1100" Y="270" centered="false" />
      <Obstacle width="76" height="5" X="1100" Y="276" centered="false" />
      <Obstacle width="77" height="5" X="1100" Y="282" centered="false" />
      <Obstacle width="78" height="5" X="1100" Y="288" centered="false" />
      <Obstacle width="79" height="5" X="1100" Y="294" centered="false" />
      <Obstacle width="80" height="5" X="1100" Y="300" centered="false" />
      <Obstacle width="81" height="5" X="1100" Y="306" centered="false" />
      <Obstacle width="82" height="5" X="1100" Y="312" centered="false" />
      <Obstacle width="83" height="5" X="1100" Y="318" centered="false" />
      <Obstacle width="84" height="5" X="1100" Y="324" centered="false" />
      <Obstacle width="85" height="5" X="1100" Y="330" centered="false" />
      <Obstacle width="86" height="5" X="1100" Y="336" centered="false" />
      <Obstacle width="87" height="5" X="1100" Y="342" centered="false" />
      <Obstacle width="88" height="5" X="1100" Y="348" centered="false" />
      <Obstacle width="89" height="5" X="1100" Y="354" centered="false" />
      <Obstacle width="90" height="5" X="1100" Y="360" centered="false" />
      <Obstacle width="91" height="5" X="1100" Y="366" centered="false" />
      <Obstacle width="92" height="5" X="1100" Y="372" centered="false" />
      <Obstacle width="93" height="5" X="1100" Y="378" centered="false" />
      <Obstacle width="94" height="5" X="1100" Y="384" centered="false" />
      <Obstacle width="95" height="5" X="1100" Y="390" centered="false" />
      <Obstacle width="96" height="5" X="1100" Y="396" centered="false" />
      <Obstacle width="97" height="5" X="1100" Y="402" centered="false" />
      <Obstacle width="98" height="5" X="1100" Y="408" centered="false" />
      <Obstacle width="99" height="5" X="1100" Y="414" centered="false" />
      <Obstacle width="100" height="5" X="1100" Y="420" centered="false" />
      <Obstacle width="101" height="5" X="1100" Y="426" centered="false" />
      <Obstacle width="102" height="5" X="1100" Y="432" centered="false" />
      <Obstacle width="103" height="5" X="1100" Y="438" centered="false" />
      <Obstacle width="104" height="5" X="1100" Y="444" centered="false" />
      <Obstacle width="105" height="5" X="1100" Y="450" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level1>
  <Level2>
    <Description />
    <Tips />
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="480" Y="545" />
    <Collectibles>
      <Collectible X="640" Y="-300" />
    </Collectibles>
    <GreenObstacles />
    <BlackObstacles>
      <Obstacle width="14" height="20" X="300" Y="600" centered="false" />
      <Obstacle width="14" height="21" X="314" Y="600" centered="false" />
      <Obstacle width="14" height="22" X="328" Y="600" centered="false" />
      <Obstacle width="14" height="23" X="342" Y="600" centered="false" />
      <Obstacle width="14" height="24" X="356" Y="600" centered="false" />
      <Obstacle width="14" height="25" X="370" Y="600" centered="false" />
      <Obstacle width="14" height="26" X="384" Y="600" centered="false" />
      <Obstacle width="14" height="27" X="398" Y="600" centered="false" />
      <Obstacle width="14" height="28" X="412" Y="600" centered="false" />
      <Obstacle width="14" height="29" X="426" Y="600" centered="false" />
      <Obstacle width="14" height="30" X="440" Y="600" centered="false" />
      <Obstacle width="14" height="31" X="454" Y="600" centered="false" />
      <Obstacle width="14" height="32" X="468" Y="600" centered="false" />
      <Obstacle width="14" height="33" X="482" Y="600" centered="false" />
      <Obstacle width="14" height="34" X="496" Y="600" centered="false" />
      <Obstacle width="14" height="35" X="510" Y="600" centered="false" />
      <Obstacle width="14" height="36" X="524" Y="600" centered="false" />
      <Obstacle width="14" height="37" X="538" Y="600" centered="false" />
      <Obstacle width="14" height="38" X="552" Y="600" centered="false" />
      <Obstacle width="14" height="39" X="566" Y="600" centered="false" />
      <Obstacle width="14" height="40" X="580" Y="600" centered="false" />
      <Obstacle width="14" height="41" X="594" Y="600" centered="false" />
      <Obstacle width="14" height="42" X="608" Y="600" centered="false" />
      <Obstacle width="14" height="43" X="622" Y="600" centered="false" />
      <Obstacle width="14" height="44" X="636" Y="600" centered="false" />
      <Obstacle width="14" height="45" X="650" Y="600" centered="false" />
      <Obstacle width="14" height="46" X="664" Y="600" centered="false" />
      <Obstacle width="14" height="47" X="678" Y="600" centered="false" />
      <Obstacle width="14" height="48" X="692" Y="600" centered="false" />
      <Obstacle width="14" height="49" X="706" Y="600" centered="false" />
      <Obstacle width="14" height="50" X="720" Y="600" centered="false" />
      <Obstacle width="14" height="51" X="734" Y="600" centered="false" />
      <Obstacle width="14" height="52" X="748" Y="600" centered="false" />
      <Obstacle width="14" height="53" X="762" Y="600" centered="false" />
      <Obstacle width="14" height="54" X="776" Y="600" centered="false" />
      <Obstacle width="14" height="55" X="790" Y="600" centered="false" />
      <Obstacle width="14" height="56" X="804" Y="600" centered="false" />
      <Obstacle width="14" height="57" X="818" Y="600" centered="false" />
      <Obstacle width="14" height="58" X="832" Y="600" centered="false" />
      <Obstacle width="14" height="59" X="846" Y="600" centered="false" />
      <Obstacle width="14" height="60" X="860" Y="600" centered="false" />
      <Obstacle width="14" height="61" X="874" Y="600" centered="false" />
      <Obstacle width="14" height="62" X="888" Y="600" centered="false" />
      <Obstacle width="14" height="63" X="902" Y="600" centered="false" />
      <Obstacle width="14" height="64" X="916" Y="600" centered="false" />
      <Obstacle width="14" height="65" X="930" Y="600" centered="false" />
      <Obstacle width="14" height="66" X="944" Y="600" centered="false" />
      <Obstacle width="14" height="67" X="958" Y="600" centered="false" />
      <Obstacle width="14" height="68" X="972" Y="600" centered="false" />
      <Obstacle width="14" height="69" X="986" Y="600" centered="false" />
      <Obstacle width="14" height="70" X="1000" Y="600" centered="false" />
      <Obstacle width="14" height="71" X="1014" Y="600" centered="false" />
      <Obstacle width="14" height="72" X="1028" Y="600" centered="false" />
      <Obstacle width="14" height="73" X="1042" Y="600" centered="false" />
      <Obstacle width="14" height="74" X="1056" Y="600" centered="false" />
      <Obstacle width="40" height="5" X="1100" Y="60" centered="false" />
      <Obstacle width="41" height="5" X="1100" Y="66" centered="false" />
      <Obstacle width="42" height="5" X="1100" Y="72" centered="false" />
      <Obstacle width="43" height="5" X="1100" Y="78" centered="false" />
      <Obstacle width="44" height="5" X="1100" Y="84" centered="false" />
      <Obstacle width="45" height="5" X="1100" Y="90" centered="false" />
      <Obstacle width="46" height="5" X="1100" Y="96" centered="false" />
      <Obstacle width="47" height="5" X="1100" Y="102" centered="false" />
      <Obstacle width="48" height="5" X="1100" Y="108" centered="false" />
      <Obstacle width="49" height="5" X="1100" Y="114" centered="false" />
      <Obstacle width="50" height="5" X="1100" Y="120" centered="false" />
      <Obstacle width="51" height="5" X="1100" Y="126" centered="false" />
      <Obstacle width="52" height="5" X="1100" Y="132" centered="false" />
      <Obstacle width="53" height="5" X="1100" Y="138" centered="false" />
      <Obstacle width="54" height="5" X="1100" Y="144" centered="false" />
      <Obstacle width="55" height="5" X="1100" Y="150" centered="false" />
      <Obstacle width="56" height="5" X="1100" Y="156" centered="false" />
      <Obstacle width="57" height="5" X="1100" Y="162" centered="false" />
      <Obstacle width="58" height="5" X="1100" Y="168" centered="false" />
      <Obstacle width="59" height="5" X="1100" Y="174" centered="false" />
      <Obstacle width="60" height="5" X="1100" Y="180" centered="false" />
      <Obstacle width="61" height="5" X="1100" Y="186" centered="false" />
      <Obstacle width="62" height="5" X="1100" Y="192" centered="false" />
      <Obstacle width="63" height="5" X="1100" Y="198" centered="false" />
      <Obstacle width="64" height="5" X="1100" Y="204" centered="false" />
      <Obstacle width="65" height="5" X="1100" Y="210" centered="false" />
      <Obstacle width="66" height="5" X="1100" Y="216" centered="false" />
      <Obstacle width="67" height="5" X="1100" Y="222" centered="false" />
      <Obstacle width="68" height="5" X="1100" Y="228" centered="false" />
      <Obstacle width="69" height="5" X="1100" Y="234" centered="false" />
      <Obstacle width="70" height="5" X="1100" Y="240" centered="false" />
      <Obstacle width="71" height="5" X="1100" Y="246" centered="false" />
      <Obstacle width="72" height="5" X="1100" Y="252" centered="false" />
      <Obstacle width="73" height="5" X="1100" Y="258" centered="false" />
      <Obstacle width="74" height="5" X="1100" Y="264" centered="false" />
      <Obstacle width="75" height="5" X="1100" Y="270" centered="false" />
      <Obstacle width="76" height="5" X="1100" Y="276" centered="false" />
      <Obstacle width="77" height="5" X="1100" Y="282" centered="false" />
      <Obstacle width="78" height="5" X="1100" Y="288" centered="false" />
      <Obstacle width="79" height="5" X="1100" Y="294" centered="false" />
      <Obstacle width="80" height="5" X="1100" Y="300" centered="false" />
      <Obstacle width="81" height="5" X="1100" Y="306" centered="false" />
      <Obstacle width="82" height="5" X="1100" Y="312" centered="false" />
      <Obstacle width="83" height="5" X="1100" Y="318" centered="false" />
      <Obstacle width="84" height="5" X="1100" Y="324" centered="false" />
      <Obstacle width="85" height="5" X="1100" Y="330" centered="false" />
      <Obstacle width="86" height="5" X="1100" Y="336" centered="false" />
      <Obstacle width="87" height="5" X="1100" Y="342" centered="false" />
      <Obstacle width="88" height="5" X="1100" Y="348" centered="false" />
      <Obstacle width="89" height="5" X="1100" Y="354" centered="false" />
      <Obstacle width="90" height="5" X="1100" Y="360" centered="false" />
      <Obstacle width="91" height="5" X="1100" Y="366" centered="false" />
      <Obstacle width="92" height="5" X="1100" Y="372" centered="false" />
      <Obstacle width="93" height="5" X="1100" Y="378" centered="false" />
      <Obstacle width="94" height="5" X="1100" Y="384" centered="false" />
      <Obstacle width="95" height="5" X="1100" Y="390" centered="false" />
      <Obstacle width="96" height="5" X="1100" Y="396" centered="false" />
      <Obstacle width="97" height="5" X="1100" Y="402" centered="false" />
      <Obstacle width="98" height="5" X="1100" Y="408" centered="false" />
      <Obstacle width="99" height="5" X="1100" Y="414" centered="false" />
      <Obstacle width="100" height="5" X="1100" Y="420" centered="false" />
      <Obstacle width="101" height="5" X="1100" Y="426" centered="false" />
      <Obstacle width="102" height="5" X="1100" Y="432" centered="false" />
      <Obstacle width="103" height="5" X="1100" Y="438" centered="false" />
      <Obstacle width="104" height="5" X="1100" Y="444" centered="false" />
      <Obstacle width="105" height="5" X="1100" Y="450" centered="false" />
    </BlackObstacles>
    <YellowObstacles />
    <GreenElevators />
    <OrangeElevators />
  </Level2>
</Levels>

<?xml version="1.0" encoding="UTF-8"?>
<tileset name="marsh" tilewidth="8" tileheight="8" tilecount="6" columns="6">
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="toll" type="float" value="2.5"/></properties></tile>
 <tile id="3" type="mud"/>
 <tile id="4"><objectgroup><object id="1" x="0" y="0" width="8" height="8"/></objectgroup></tile>
</tileset>

<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article" dtd-version="1.1" xml:lang="fr">
<front><article-meta><article-id pub-id-type="publisher-id">INVENTED-J02</article-id>
<title-group><article-title>L’hydroxyurée chez les enfants drépanocytaires</article-title>
<trans-title-group xml:lang="en"><trans-title>Hydroxyurea in children with sickle cell disease</trans-title></trans-title-group></title-group>
<permissions><license license-type="open-access" xlink:href="https://creativecommons.org/licenses/by/4.0/" xml:lang="en"><license-p>CC BY 4.0</license-p></license></permissions>
<abstract><title>Résumé</title>
<sec><title>Contexte :</title><p>L’hydroxyurée reste sous-utilisée là où les moyens de surveillance biologique sont rares.</p></sec>
<sec><title>Méthodes :</title><p>Nous avons traité 132 enfants à la dose fixe de 20 mg/kg/j. L’hémogramme était contrôlé tous les trois mois.</p></sec>
<sec><title>Résultats :</title><p>Le nombre annuel de crises douloureuses est passé de 3,4 à 1,3 par enfant. Dans le même temps, l’hémoglobine moyenne est montée de 7,4 à 8,7 g/dL et les besoins transfusionnels ont diminué de moitié. Cinq enfants ont présenté une neutropénie transitoire.</p></sec>
<sec><title>Conclusions :</title><p>Une dose fixe assortie d’une surveillance simplifiée est efficace et bien tolérée.</p></sec>
</abstract>
<trans-abstract xml:lang="en"><title>Abstract</title>
<sec><title>Background:</title><p>Hydroxyurea remains underused where laboratory monitoring is scarce.</p></sec>
<sec><title>Methods:</title><p>We treated 132 children with a fixed dose of 20 mg/kg/day. Blood counts were checked every three months.</p></sec>
<sec><title>Results:</title><p>The annual number of painful crises fell from 3.4 to 1.3 per child, while mean haemoglobin rose from 7.4 to 8.7 g/dL and the need for transfusion was halved. Five children had transient neutropenia.</p></sec>
<sec><title>Conclusions:</title><p>A fixed dose with simplified monitoring is effective and well tolerated.</p></sec>
</trans-abstract>
</article-meta></front>
</article>

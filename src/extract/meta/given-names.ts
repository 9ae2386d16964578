// Common given names of Europe and the Americas, folded. Where nothing marks a name as the author's, two capitalised words are no
// evidence of a person, least of all in German. Names that are also everyday words (Mark, Will, Rose, Ernst) are left out.
import { fold } from '../values/locale.ts';

const NAMES = `
  aaron achim adam adrian adriana agata agnes agnieszka alain alan albert alberto alejandra alejandro aleksandra alessandro alex alexander
  alexandra alexandre alfred alice alicia alina amanda amelie amy ana andre andrea andreas andres andrew andrzej andy anette angela angelika
  anika anita anja anke ann anna anne annette annika anthony antje antoine anton antonia antonio armin arnaud arne arthur astrid axel barbara
  bartosz bastian beat beata beate beatriz ben benedikt benjamin benoit bernard bernd bernhard bettina bianca birgit bjorn bob boris brian
  brigitte britta bruno camille carina carl carla carlo carlos carmen carola carolin carolina caroline carsten catherine cecile celine
  charles charlotte chiara chris christa christian christiane christina christine christoph christophe christopher claire clara claude
  claudia claudio claus clemens constanze corinna cornelia craig cristina dagmar damian daniel daniela dave david denis denise dennis detlef
  diana didier diego dieter dietmar dirk dominik dominique donald doris dorota dorothea douglas eduardo edward elena elisa elisabeth elizabeth
  elke ellen emilie emily emma emmanuel enrique eric erich erik erika esther eva ewa fabian fabien fabio federico felipe felix fernando fiona
  florence florian francesca francesco francisco francois frank franz franziska frauke frederic frederik friederike friedrich fritz gabi
  gabriel gabriela gabriele gary georg george gerald gerard gerd gerhard gilles giovanni gisela giulia giuseppe greg gregor gregory grzegorz
  gudrun guido guillaume guillermo gunter gunther hanna hannah hannes hans harald harry hartmut heather hector heidi heike heiko heiner
  heinrich heinz helen helena helene helga helge helmut hendrik henning henri henrik henry herbert hermann holger horst hubert hugo ian
  ignacio ilka ina ines inga ingo ingrid irene iris isabel isabella isabelle ivan jacek jack jacob jacqueline jacques jakob jakub james jan
  jana jane janina janine jasmin jason javier jean jeff jeffrey jennifer jenny jens jeremy jerome jessica jim joachim joan joanna joao jochen
  joe joerg johann johanna johannes john jon jonas jonathan jorg jorge jose josef joseph josh joshua juan judith juergen julia julian juliane
  julie julien julio jurgen justin jutta kai kamil karen karin karina karl karolina karsten katarzyna kate katharina katherine kathrin katie
  katja katrin keith kerstin kevin kim kirsten klaus konrad konstantin kristin kristina krzysztof kurt lara larissa lars laura lauren laurent
  lea lena leo leon leonie linda lisa lorenz lorenzo lothar louis louise luca lucas lucia ludwig luis luisa lukas lukasz lutz maciej magdalena
  maike malgorzata malte manfred manuel manuela marc marcel marcin marco marcus mareike marek maren margaret maria marianne marie marina mario
  marion marius marko markus marlene marta martin martina mary mateusz mathias mathieu matt matteo matthew matthias maximilian megan meike
  melanie melissa michael michaela michal michel michele michelle miguel mike miriam mirko mohammed monica monika moritz nadine nadja natalia
  natalie nathalie nathan nicholas nick nico nicola nicolas nicole niels niklas nikolai nikolaus nils nina nora norbert olaf olga oliver
  olivia olivier oscar otto pablo paolo pascal patricia patrick paul paula pauline pawel pedro peter petra philip philipp philippe pia pierre
  piotr rachel rafael rafal rainer ralf ralph raphael raquel raul rebecca regina reiner reinhard renate rene ricardo richard rita robert
  roberto robin rodrigo roger roland rolf romain ronald rudiger rudolf ruth ryan sabine sabrina sam samantha samuel sandra sara sarah sascha
  saskia scott sean sebastian sebastien sergio silke silvia simon simone sofia sonia sonja sophia sophie soren stefan stefanie stefano steffen
  stephan stephane stephanie stephen steve steven susan susana susanne sven svenja swantje sylvia sylvie tanja teresa theresa thierry thilo
  thomas thorsten tim timo timothy tina tobias tom tomas tomasz tony torsten udo ulf ulrich ulrike urs ursula uta ute uwe valentin valerie
  vanessa vera verena veronica veronika veronique victor victoria vincent volker walter werner wiebke wilhelm william winfried wojciech
  wolfgang wolfram xavier yannick yves yvonne`;

let names: Set<string> | undefined;

export function startsWithGivenName(name: string): boolean {
  names ??= new Set(NAMES.split(/\s+/).filter(Boolean));
  return names.has(fold(name.slice(0, name.search(/[ -]|$/))).replaceAll('ł', 'l'));
}
